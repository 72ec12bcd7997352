import { z } from 'zod'
import type { Settings } from '../providers/manifest.ts'

export const environmentSchema = z.enum(['development', 'staging', 'production'])
export type Environment = z.infer<typeof environmentSchema>

export const PERMISSIONS = ['list', 'diagnose', 'peek', 'receive', 'acknowledge', 'publish'] as const
export type Permission = (typeof PERMISSIONS)[number]

/** What an agent may do on the destinations that match `pattern`, where `*` stands for any text. */
const grantSchema = z.object({ permission: z.enum(PERMISSIONS), pattern: z.string().min(1) })
export type Grant = z.infer<typeof grantSchema>

export const agentAccessSchema = z.object({ enabled: z.boolean(), grants: z.array(grantSchema) })
export type AgentAccess = z.infer<typeof agentAccessSchema>

export const MASK = '••••'

/** A connection as callers see it. It holds no secret. */
export interface ConnectionView {
  readonly id: string
  readonly name: string
  readonly provider: string
  readonly environment: Environment
  readonly readOnly: boolean
  /** Read-only mode is lifted until this time. */
  readonly liftedUntil?: number
  readonly journal: boolean
  /** A password or token inside a URL reads as `MASK`. Saving that URL unchanged keeps it. */
  readonly settings: Settings
  /** The fields whose secret is stored. */
  readonly secretFields: readonly string[]
  /** The sandbox, which cannot be edited or deleted. */
  readonly builtIn: boolean
  readonly defaultDestination?: string
  readonly agents: AgentAccess
}
