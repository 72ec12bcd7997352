import { type CommandInput, type CommandName, isCommandName, writesFile } from '../../shared/commands/index.ts'
import type { Push, Request } from '../../shared/ipc/channels.ts'
import type { Result } from '../../shared/model/errors.ts'
import type { Client, Core } from '../core/api.ts'
import type { FileDialogs } from './file-dialogs.ts'

/** Runs the commands of one page load. */
export class PageClient {
  readonly #client: Client
  readonly #files: FileDialogs
  readonly #running = new Map<number, AbortController>()
  #push?: (message: Push) => void

  constructor(core: Core, files: FileDialogs, push: (message: Push) => void) {
    this.#files = files
    this.#push = push
    this.#client = core.client({ surface: 'window', onEvent: (event) => this.#push?.({ type: 'event', event }) })
  }

  async run({ id, name, input, consent }: Request<'command.run'>): Promise<Result<unknown>> {
    if (!isCommandName(name)) return refusal('There is no such command.', 'Restart Queuelens.')
    if (input.file !== undefined && !this.#files.wasChosen(input.file, writesFile(name) ? 'write' : 'read')) {
      return refusal('That file was not chosen in a dialog.', 'Choose the file again.')
    }
    const controller = new AbortController()
    this.#running.set(id, controller)
    // The dispatcher parses the input before anything runs.
    const result = await this.#client.run(name, input as CommandInput<CommandName>, {
      signal: controller.signal,
      consent,
      onProgress: (progress) => this.#push?.({ type: 'progress', id, progress }),
    })
    this.#running.delete(id)
    return result
  }

  cancel(id: number): void {
    this.#running.get(id)?.abort()
  }

  close(): Promise<void> {
    // The next page numbers its commands from 1 again, and must not take this one's progress for its own.
    this.#push = undefined
    return this.#client.close()
  }
}

function refusal(message: string, hint: string): Result<never> {
  return { ok: false, error: { code: 'invalid-input', message, hint } }
}
