import { app, BrowserWindow } from 'electron'

app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 720 }).loadURL('data:text/html,<p>Empty</p>'))
