import { contextBridge, ipcRenderer } from 'electron'
import type { Bridge, Push } from '../../shared/ipc/channels.ts'

// The page gets two functions on fixed channels, and never `ipcRenderer` or an event.
const bridge: Bridge = {
  platform: process.platform,
  request: (channel, payload) => ipcRenderer.invoke('request', channel, payload),
  onPush(listener) {
    ipcRenderer.on('push', (_event, push: Push) => listener(push))
  },
}

contextBridge.exposeInMainWorld('queuelens', bridge)
