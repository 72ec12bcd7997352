import type { Consent, CoreEvent, Progress } from '../../shared/commands/events.ts'
import type { Surface } from '../../shared/commands/history.ts'
import type { CommandInput, CommandName, CommandOutput } from '../../shared/commands/index.ts'
import type { Result } from '../../shared/model/errors.ts'

export interface Core {
  /** One for each window, CLI run or agent. Leases and captures belong to the client that made them. */
  client(options: ClientOptions): Client
  /** Cancels what is running, releases what is held, and removes temporary broker resources. */
  close(): Promise<void>
}

export interface ClientOptions {
  readonly surface: Surface
  /** Treats every connection as read-only. */
  readonly readOnly?: boolean
  readonly onEvent?: (event: CoreEvent) => void
}

export interface Client {
  /** Never rejects: errors are values. */
  run<Name extends CommandName>(
    name: Name,
    input: CommandInput<Name>,
    options?: RunOptions,
  ): Promise<Result<CommandOutput<Name>>>
  /** Cancels this client's commands, releases its leases and drops its captures. */
  close(): Promise<void>
}

export interface RunOptions {
  readonly signal?: AbortSignal
  readonly consent?: Consent
  readonly onProgress?: (progress: Progress) => void
  /** Takes the lines of a read that has no capture. A message is settled only once this has resolved. */
  readonly write?: (lines: readonly string[]) => Promise<void>
}
