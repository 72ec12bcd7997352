import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { type BrowserWindow, dialog } from 'electron'
import type { Replies } from '../../shared/ipc/channels.ts'
import { errorText } from '../../shared/model/errors.ts'
import { LIMITS } from '../../shared/model/limits.ts'

/** The page can name a file only after the user has picked it here. */
export class FileDialogs {
  readonly #window: BrowserWindow
  readonly #chosen = new Set<unknown>()

  constructor(window: BrowserWindow) {
    this.#window = window
  }

  wasChosen(path: unknown): boolean {
    return this.#chosen.has(path)
  }

  async choose(title: string): Promise<string | null> {
    const { filePaths } = await dialog.showOpenDialog(this.#window, { title, properties: ['openFile'] })
    return this.#remember(filePaths[0])
  }

  async chooseTarget(title: string, suggestedName: string): Promise<string | null> {
    // The suggestion is made from a destination's name, which must not steer the dialog into another folder.
    const defaultPath = suggestedName.replace(/[^\p{L}\p{N}._-]+/gu, '_')
    const { filePath } = await dialog.showSaveDialog(this.#window, {
      title,
      defaultPath,
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    })
    return this.#remember(filePath)
  }

  async read(title: string, encoding: 'utf8' | 'base64'): Promise<Replies['file.read']> {
    const path = await this.choose(title)
    if (!path) return null
    const hint = 'Choose another file.'
    try {
      if ((await stat(path)).size > LIMITS.bodyBytes) {
        return { ok: false, error: { code: 'too-large', message: 'That file is larger than a message may be.', hint } }
      }
      return { ok: true, value: { name: basename(path), content: await readFile(path, encoding) } }
    } catch (error) {
      return { ok: false, error: { code: 'storage', message: errorText(error), hint } }
    }
  }

  #remember(path: string | undefined): string | null {
    if (!path) return null
    this.#chosen.add(path)
    return path
  }
}
