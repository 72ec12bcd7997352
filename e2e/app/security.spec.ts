import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { root } from '../../scripts/processes.ts'
import { runCommand } from './driver.ts'
import { expect, test } from './fixtures.ts'

test('the page has no Node, no raw IPC, no eval and no permissions', async ({ ui }) => {
  const preferences = await ui.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webviewTag: false,
    webSecurity: true,
  })

  const seen = await ui.page.evaluate(async () => {
    const script = document.createElement('script')
    script.textContent = 'window.ranInline = true'
    document.head.append(script)
    // The debugger may always evaluate, so this is tried from a timer, where the page's own policy applies.
    const evaluated = await new Promise((resolve) =>
      setTimeout(() => resolve(Promise.try(() => new Function('return true')()).catch(() => false))),
    )
    return {
      node: [typeof require, typeof process],
      bridge: Object.keys(window.queuelens),
      ranInline: 'ranInline' in window,
      evaluated,
      notifications: await Notification.requestPermission(),
      clipboard: (await navigator.permissions.query({ name: 'clipboard-read' })).state,
    }
  })
  expect(seen).toEqual({
    node: ['undefined', 'undefined'],
    bridge: ['platform', 'request', 'onPush'],
    ranInline: false,
    evaluated: false,
    notifications: 'denied',
    clipboard: 'denied',
  })
})

test('the page reaches no network and no file, and cannot be led away', async ({ ui }) => {
  const requested: string[] = []
  const server = createServer((request, response) => response.end(String(requested.push(request.url))))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}/`

  const outcomes = await ui.page.evaluate(async (address) => {
    const image = Object.assign(new Image(), { src: address })
    const attempts = await Promise.allSettled([fetch(address, { mode: 'no-cors' }), image.decode()])
    return [...attempts.map(({ status }) => status), window.open(address)]
  }, url)
  expect(outcomes).toEqual(['rejected', 'rejected', null])

  const prevented = await ui.app.evaluate(({ BrowserWindow }, address) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const attempt = new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    )
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(address)}`)
    return attempt
  }, url)
  expect(prevented).toBe(true)

  const statuses = await ui.app.evaluate(({ net }) =>
    Promise.all(
      ['index.html', '../main.js', '..%2fmain.js'].map(
        async (path) => (await net.fetch(`app://queuelens/${path}`)).status,
      ),
    ),
  )
  expect(statuses).toEqual([200, 404, 404])
  expect(ui.app.windows().map((page) => page.url())).toEqual(['app://queuelens/index.html'])
  expect(requested).toEqual([])
  server.close()
})

test('main answers only its own window, known channels, and files from a dialog', async ({ ui, home }) => {
  await expect(ui.page.evaluate(() => window.queuelens.request('constructor', {}))).rejects.toThrow('unknown channel')
  await expect(ui.page.evaluate(() => window.queuelens.request('clipboard.write', { text: 1 }))).rejects.toThrow(
    'string',
  )
  expect(await runCommand(ui.page, 'toString', {})).toMatchObject({ ok: false })

  const file = join(home, 'exported.json')
  const notChosen = { error: { message: expect.stringContaining('not chosen') } }
  expect(await runCommand(ui.page, 'connections.export', { file })).toMatchObject(notChosen)
  expect(existsSync(file)).toBe(false)
  await ui.answerFileDialogs(file)
  await ui.page.evaluate(() => window.queuelens.request('file.choose', { title: 'To read' }))
  expect(await runCommand(ui.page, 'connections.export', { file })).toMatchObject(notChosen)
  await ui.command('Export connections')
  await expect.poll(() => existsSync(file)).toBe(true)

  const fromAnotherWindow = await ui.app.evaluate(
    async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } })
      await other.loadURL('app://queuelens/index.html')
      const answer = await other.webContents.executeJavaScript(`queuelens.request('cli.locate', {}).catch(String)`)
      other.destroy()
      return answer
    },
    join(root, 'dist/preload.cjs'),
  )
  expect(fromAnotherWindow).toContain('Refused')
})
