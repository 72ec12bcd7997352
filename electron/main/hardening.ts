import { session, type WebContents } from 'electron'
import { isOwnUrl } from './origin.ts'

/** The page needs no permission and no network: the clipboard and every broker are reached through main. */
export function hardenSession(): void {
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  defaultSession.setPermissionCheckHandler(() => false)
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !isOwnUrl(url) }))
  defaultSession.on('will-download', (event) => event.preventDefault())
  // With a language set, Chromium downloads its dictionary.
  defaultSession.setSpellCheckerLanguages([])
}

export function hardenContents(contents: WebContents): void {
  contents.on('will-frame-navigate', (event) => event.preventDefault())
  contents.on('will-attach-webview', (event) => event.preventDefault())
  contents.setWindowOpenHandler(() => ({ action: 'deny' }))
}
