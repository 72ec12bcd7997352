import { type BrowserWindow, ipcMain } from 'electron'
import type { Push } from '../../shared/ipc/channels.ts'
import { isOwnUrl } from './origin.ts'

/** The one way in. It answers only our own page, in the top frame of our own window. */
export function serveRequests(window: BrowserWindow, answer: (channel: unknown, payload: unknown) => unknown): void {
  const contents = window.webContents
  ipcMain.handle('request', ({ sender, senderFrame }, channel: unknown, payload: unknown) => {
    if (sender !== contents || senderFrame !== contents.mainFrame || !isOwnUrl(senderFrame.url)) {
      throw new Error('Refused: the request did not come from the Queuelens page.')
    }
    return answer(channel, payload)
  })
}

export function push(window: BrowserWindow, message: Push): void {
  if (!window.isDestroyed()) window.webContents.send('push', message)
}
