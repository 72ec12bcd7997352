import { type BrowserWindow, clipboard } from 'electron'
import { type Channel, type Replies, type Request, requests } from '../../shared/ipc/channels.ts'
import { createCore } from '../core/index.ts'
import { FileDialogs } from './file-dialogs.ts'
import { push } from './ipc.ts'
import { locateCli } from './locate-cli.ts'
import { enableActions, installMenu } from './menu.ts'
import { PageClient } from './page-client.ts'

export interface Services {
  answer(channel: unknown, payload: unknown): unknown
  close(): Promise<void>
}

type Handlers = { [Name in Channel]: (request: Request<Name>) => Replies[Name] | Promise<Replies[Name]> }

export function startServices(window: BrowserWindow, workerUrl: URL): Services {
  const core = createCore({ workerUrl })
  const files = new FileDialogs(window)
  const menu = installMenu((action) => push(window, { type: 'action', action }))

  // Each page load gets a client of its own, so a reload or a crash releases whatever the last one held.
  let page: PageClient | undefined
  const currentPage = () => {
    page ??= new PageClient(core, files, (message) => push(window, message))
    return page
  }
  const endPage = () => {
    void page?.close()
    page = undefined
  }
  window.webContents.on('did-navigate', endPage)
  window.webContents.on('render-process-gone', endPage)

  const handlers: Handlers = {
    'command.run': (request) => currentPage().run(request),
    'command.cancel': ({ id }) => void page?.cancel(id),
    'file.choose': ({ title }) => files.choose(title),
    'file.chooseTarget': ({ title, suggestedName }) => files.chooseTarget(title, suggestedName),
    'file.read': ({ title, encoding }) => files.read(title, encoding),
    'clipboard.write': ({ text }) => void clipboard.writeText(text),
    'cli.locate': locateCli,
    'menu.show': () => void menu.popup({ window, x: 8, y: 36 }),
    'menu.enable': ({ actions }) => void enableActions(menu, actions),
  }

  function handle<Name extends Channel>(channel: Name, payload: unknown): unknown {
    return handlers[channel](requests[channel].parse(payload) as Request<Name>)
  }

  return {
    answer(channel, payload) {
      if (typeof channel !== 'string' || !Object.hasOwn(requests, channel)) throw new Error('Refused: unknown channel.')
      return handle(channel as Channel, payload)
    },
    close: () => core.close(),
  }
}
