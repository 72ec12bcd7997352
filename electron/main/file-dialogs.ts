import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { type BrowserWindow, dialog } from 'electron'
import type { Replies } from '../../shared/ipc/channels.ts'
import { toProblem } from '../../shared/model/errors.ts'
import { LIMITS } from '../../shared/model/limits.ts'
import { fileFailure } from '../core/files/file-errors.ts'
import { readText } from '../core/files/read-text.ts'

/** The page can name a file only after the user has picked it here, and overwrite only one picked to save to. */
export class FileDialogs {
  readonly #window: BrowserWindow
  readonly #toRead = new Set<unknown>()
  readonly #toWrite = new Set<unknown>()

  constructor(window: BrowserWindow) {
    this.#window = window
  }

  wasChosen(path: unknown, use: 'read' | 'write'): boolean {
    return (use === 'read' ? this.#toRead : this.#toWrite).has(path)
  }

  async choose(title: string): Promise<string | null> {
    const { filePaths } = await dialog.showOpenDialog(this.#window, { title, properties: ['openFile'] })
    return remember(this.#toRead, filePaths[0])
  }

  async chooseTarget(title: string, suggestedName: string): Promise<string | null> {
    // The suggestion is made from a destination's name, which must not steer the dialog into another folder.
    const defaultPath = suggestedName.replace(/[^\p{L}\p{N}._-]+/gu, '_')
    const { filePath } = await dialog.showSaveDialog(this.#window, {
      title,
      defaultPath,
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    })
    return remember(this.#toWrite, filePath)
  }

  async read(title: string, encoding: 'utf8' | 'base64'): Promise<Replies['file.read']> {
    const path = await this.choose(title)
    if (!path) return null
    const hint = 'Choose another file.'
    try {
      if ((await stat(path)).size > LIMITS.bodyBytes) {
        return { ok: false, error: { code: 'too-large', message: 'That file is larger than a message may be.', hint } }
      }
      const content = await (encoding === 'utf8' ? readText(path) : readFile(path, encoding))
      return { ok: true, value: { name: basename(path), content } }
    } catch (error) {
      return { ok: false, error: toProblem(fileFailure(error, path, 'read')) }
    }
  }
}

function remember(chosen: Set<unknown>, path: string | undefined): string | null {
  if (!path) return null
  chosen.add(path)
  return path
}
