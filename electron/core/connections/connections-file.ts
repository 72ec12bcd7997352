import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import { agentAccessSchema, environmentSchema } from '../../../shared/model/connection.ts'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { Store } from '../../platform/store.ts'
import { fileFailure } from '../files/file-errors.ts'

const VERSION = 1

export const savedSchema = z.object({
  id: z.string(),
  /** Rises with each edit, so that other processes know to connect anew. */
  revision: z.int(),
  name: z.string(),
  provider: z.string(),
  environment: environmentSchema,
  readOnly: z.boolean(),
  journal: z.boolean(),
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
  secretFields: z.array(z.string()),
  agents: agentAccessSchema,
})
export type SavedConnection = z.infer<typeof savedSchema>

const contentsSchema = z.object({
  version: z.literal(VERSION),
  connections: z.array(savedSchema),
  sandboxAgents: z.record(z.string(), agentAccessSchema),
})
type Contents = z.infer<typeof contentsSchema>

/** Read afresh each time, so that another process's change, such as a revoked grant, counts at once. */
export class ConnectionsFile {
  readonly #path: string
  readonly #store: Store

  constructor(home: string, store: Store) {
    this.#path = join(home, 'connections.json')
    this.#store = store
  }

  read(): Contents {
    let text: string
    try {
      text = new TextDecoder().decode(readFileSync(this.#path))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw fileFailure(error, this.#path, 'read')
      return { version: VERSION, connections: [], sandboxAgents: {} }
    }
    try {
      const contents = JSON.parse(text)
      if (!(contents.version > VERSION)) return contentsSchema.parse(contents)
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : errorText(error)
      throw new Failure(
        'storage',
        `${this.#path} is damaged: ${cause}`,
        'Repair it or move it away; it has not been changed.',
      )
    }
    throw new Failure('storage', `${this.#path} was written by a newer Queuelens.`, 'Upgrade this installation.')
  }

  /** The store's write lock keeps two processes from overwriting each other's change. */
  update(change: (contents: Contents) => void): void {
    this.#store.transaction(() => {
      const contents = this.read()
      change(contents)
      writeFileAtomic.sync(this.#path, `${JSON.stringify(contents, null, 2)}\n`, { mode: 0o600 })
    })
  }
}
