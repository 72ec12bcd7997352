import { z } from 'zod'
import { agentAccessSchema, type ConnectionView, environmentSchema } from '../model/connection.ts'
import type { TestStep } from '../model/findings.ts'
import { connection, file, name, place, returning, targetFile } from './define.ts'

const connectionDraft = z.object({
  /** Absent for a new connection. */
  id: name.optional(),
  name: name.max(100),
  provider: name,
  environment: environmentSchema.default('development'),
  /** By default, true for production. */
  readOnly: z.boolean().optional(),
  journal: z.boolean().default(true),
  /** A secret that is left out is kept, and an empty one is removed. */
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).optional()),
})
export type ConnectionDraft = z.output<typeof connectionDraft>

export interface AppStatus {
  /** False when secrets last only until quit, and deletes cannot be undone. */
  readonly keychain: boolean
  readonly home: string
}

export interface ImportedConnections {
  readonly added: readonly ConnectionView[]
  /** How many could not be added; `notes` says why. */
  readonly refused: number
  readonly notes: readonly string[]
}

export const connectionCommands = {
  'app.status': returning<AppStatus>()('local', {}),
  /** Keeps a sandbox running for other processes until cancelled, reporting its endpoint as `listening`. */
  'sandbox.run': returning<null>()('local', { port: z.int().min(0).max(65_535).optional() }),
  'connections.list': returning<ConnectionView[]>()('local', {}),
  'connections.save': returning<ConnectionView>()('local', connectionDraft.shape),
  'connections.duplicate': returning<ConnectionView>()('local', { connection, name: name.optional() }),
  'connections.delete': returning<null>()('local', { connection }),
  /** Lifts read-only mode for 15 minutes, or restores it. */
  'connections.lift': returning<ConnectionView>()('local', { connection, lifted: z.boolean() }),
  'connections.grant': returning<ConnectionView>()('local', { connection, ...agentAccessSchema.shape }),
  /** Tests a saved connection, or a form's unsaved `draft`. Reports each step as it ends. */
  'connections.test': returning<TestStep[]>()('read', {
    connection: connection.optional(),
    draft: connectionDraft.optional(),
    destination: name.optional(),
  }),
  'connections.roundTrip': returning<TestStep[]>()('write', {
    ...place,
    /** Where the broker can reach our webhook, for a destination that has one. */
    publicBaseUrl: z.url().optional(),
    port: z.int().min(0).max(65_535).optional(),
  }),
  'connections.export': returning<{ count: number }>()('local', {
    file: targetFile,
    connections: z.array(name).optional(),
  }),
  /** Takes a file from `connections.export`, or an AsyncAPI 2 or 3 document. */
  'connections.import': returning<ImportedConnections>()('local', { file }),
}
