import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, screen } from 'electron'
import { PAGE_URL } from './origin.ts'

interface Size {
  readonly width: number
  readonly height: number
  readonly maximized: boolean
}

const DEFAULT_SIZE: Size = { width: 1440, height: 900, maximized: false }
const sizeFile = () => join(app.getPath('userData'), 'window-size.json')

export function createWindow(preload: string): BrowserWindow {
  const size = rememberedSize()
  const available = screen.getPrimaryDisplay().workAreaSize
  const window = new BrowserWindow({
    title: 'Queuelens',
    width: Math.min(size.width, available.width),
    height: Math.min(size.height, available.height),
    minWidth: 960,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    // The page draws the title bar, in the colour of the connection's environment.
    titleBarStyle: 'hidden',
    // A wholly transparent colour would count as none, and bring back the system's grey.
    titleBarOverlay: { color: '#00000001', symbolColor: '#ffffff', height: 38 },
    webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
  })
  if (size.maximized) window.maximize()
  window.on('close', () => rememberSize(window))
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload()
  })
  void window.loadURL(PAGE_URL)
  return window
}

function rememberedSize(): Size {
  try {
    const { width, height, maximized } = JSON.parse(readFileSync(sizeFile(), 'utf8'))
    return Number.isInteger(width) && Number.isInteger(height) ? { width, height, maximized } : DEFAULT_SIZE
  } catch {
    return DEFAULT_SIZE
  }
}

function rememberSize(window: BrowserWindow): void {
  const { width, height } = window.getNormalBounds()
  try {
    writeFileSync(sizeFile(), JSON.stringify({ width, height, maximized: window.isMaximized() }))
  } catch {
    // A full disk is no reason to keep the window open.
  }
}
