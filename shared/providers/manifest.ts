import type { z } from 'zod'
import type { ScalarType } from '../model/headers.ts'

/** Given to each connection field with `.meta()`. It drives the form, the CLI, the docs and where the value is kept. */
export interface FieldMeta {
  readonly label: string
  readonly help?: string
  readonly placeholder?: string
  /** Kept in the keychain, and never shown again. */
  readonly secret?: boolean
  /** Decides where secrets are sent, so changing it means entering them again. */
  readonly endpoint?: boolean
  /** A `url` may hold a password or a token, which is kept like a secret. A `file` is a path. */
  readonly input?: 'url' | 'file' | 'multiline'
  readonly advanced?: boolean
}

/** A protocol field that a sender may set. Its value reaches the provider in `Outgoing.properties`. */
export interface SendField {
  readonly name: string
  readonly label: string
  readonly type: ScalarType | 'boolean'
  readonly help?: string
  readonly choices?: readonly string[]
}

export type Settings = Readonly<Record<string, string | number | boolean | undefined>>

export interface ProviderManifest {
  readonly id: string
  readonly label: string
  /** A flat object of strings, numbers, booleans and enums, each with `FieldMeta`. */
  readonly schema: z.ZodObject
  /** URL schemes that `-c URL` opens with this provider; the URL goes into the `url` field. */
  readonly schemes: readonly string[]
  /** Whether `-c <id>` works with no settings, taking them from the environment. */
  readonly ambient?: boolean
  /** How to write a destination's name, shown beside "Open by name". */
  readonly destinationHelp: string
  /** The destination that the settings name, if any. */
  readonly defaultDestination?: (settings: Settings) => string | undefined
  readonly sendFields: readonly SendField[]
  /** Which of a message's optional parts the send form offers. */
  readonly sendParts: readonly ('headers' | 'key' | 'correlationId' | 'groupId')[]
  /** AsyncAPI server protocols that this provider speaks, each with the URL scheme it stands for. */
  readonly asyncApiProtocols?: Readonly<Record<string, string>>
  /** What stands for any one level of a destination's name, where the protocol has that. */
  readonly wildcard?: string
  /** For the manual: what looking and acknowledging do here, and the least permissions each action needs. */
  readonly manual: {
    readonly peek: string
    readonly acknowledge: string
    readonly permissions: Readonly<Record<string, string>>
  }
}
