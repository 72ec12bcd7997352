import { join, resolve } from 'node:path'
import { app, Menu } from 'electron'
import { registerAssetScheme, serveAssets } from './assets.ts'
import { hardenContents, hardenSession } from './hardening.ts'
import { serveRequests } from './ipc.ts'
import { createWindow } from './window.ts'

/** A broker that no longer answers must not keep the app from quitting. */
const QUIT_DEADLINE_MS = 20_000

function start(): void {
  hardenSession()
  serveAssets(join(import.meta.dirname, 'renderer'))
  const window = createWindow(join(import.meta.dirname, 'preload.cjs'))

  // The core loads while the page does.
  const services = import('./services.ts').then(({ startServices }) =>
    startServices(window, new URL('./capture-worker.js', import.meta.url)),
  )
  serveRequests(window, async (channel, payload) => (await services).answer(channel, payload))

  // The window is gone while the core is still releasing what it held.
  app.on('second-instance', () => window.isDestroyed() || window.show())
  app.once('will-quit', (event) => {
    event.preventDefault()
    setTimeout(() => app.exit(1), QUIT_DEADLINE_MS)
    void services.then(({ close }) => close()).finally(() => app.exit())
  })
}

if (process.env.QUEUELENS_HOME) app.setPath('userData', resolve(process.env.QUEUELENS_HOME, 'window'))

if (app.requestSingleInstanceLock()) {
  Menu.setApplicationMenu(null)
  registerAssetScheme()
  app.on('web-contents-created', (_event, contents) => hardenContents(contents))
  app.on('window-all-closed', () => app.quit())
  void app.whenReady().then(start)
} else {
  app.quit()
}
