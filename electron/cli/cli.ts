import type { Command } from 'commander'
import type { Place } from '../../shared/commands/define.ts'
import type { Consent } from '../../shared/commands/events.ts'
import type { CommandInput, CommandName, CommandOutput } from '../../shared/commands/index.ts'
import { Failure } from '../../shared/model/errors.ts'
import type { Client, Core, RunOptions } from '../core/api.ts'
import { manifestForUrl } from '../core/connections/fields.ts'
import { byIdOrName } from '../core/connections/registry.ts'
import { createCore } from '../core/index.ts'
import { showProgress } from './progress.ts'
import { answer } from './prompts.ts'
import type { Cell } from './table.ts'
import { table } from './table.ts'
import { showStatus, writeLines } from './terminal.ts'

export interface GlobalOptions {
  readonly connection?: string
  readonly json?: boolean
  readonly yes?: boolean
  readonly acceptRisk?: boolean
  readonly readOnly?: boolean
}

/** One run of the program: its options, its core, and its way of asking. */
export class Cli {
  readonly #program: Command
  readonly #interrupt = new AbortController()
  #core: Core | undefined
  #client: Client | undefined

  constructor(program: Command) {
    this.#program = program
  }

  get options(): GlobalOptions {
    return this.#program.opts()
  }

  get signal(): AbortSignal {
    return this.#interrupt.signal
  }

  get core(): Core {
    this.#core ??= createCore({ workerUrl: new URL('./capture-worker.js', import.meta.url) })
    return this.#core
  }

  get connection(): string {
    if (this.options.connection) return this.options.connection
    throw new Failure(
      'invalid-input',
      'No connection was named.',
      'Add -c with a saved name, a broker URL, sqs or sandbox; or set QUEUELENS_CONNECTION.',
    )
  }

  /** What -c gave, as opposed to the environment's standing choice. */
  get typedConnection(): string | undefined {
    return this.#program.getOptionValueSource('connection') === 'cli' ? this.connection : undefined
  }

  /** With no name, the destination that the saved connection names. */
  async place(given: string | undefined): Promise<Place> {
    const { connection } = this
    const destination =
      given ??
      manifestForUrl(connection)?.defaultDestination?.({ url: connection }) ??
      byIdOrName(await this.run('connections.list', {}), connection)?.defaultDestination
    if (destination !== undefined) return { connection, destination }
    throw new Failure(
      'invalid-input',
      'No destination was named.',
      'Name one after the verb; "queuelens ls" lists them.',
    )
  }

  /** Runs a command, asking its questions. A failure is thrown. */
  async run<Name extends CommandName>(
    name: Name,
    input: CommandInput<Name>,
    options: RunOptions = {},
  ): Promise<CommandOutput<Name>> {
    const { readOnly, yes = false, acceptRisk } = this.options
    this.#client ??= this.core.client({ surface: 'cli', readOnly })
    let consent: Consent = { confirmed: yes, risk: acceptRisk }
    for (;;) {
      const result = await this.#client.run(name, input, {
        signal: this.signal,
        onProgress: (progress) => showProgress(progress, { counts: !options.write || !process.stdout.isTTY }),
        consent,
        ...options,
      })
      showStatus('')
      if (result.ok) return result.value
      const { question } = result.error
      if (!question) throw Failure.from(result.error)
      const given = await answer(result.error, question, yes)
      consent = { ...consent, ...given, agreed: [...(consent.agreed ?? []), ...(given.agreed ?? [])] }
    }
  }

  /** Each value on a line of its own with --json, or else the lines for a person. */
  print(values: readonly unknown[], forPeople: () => readonly string[]): Promise<void> {
    return writeLines(this.options.json ? values.map((value) => JSON.stringify(value)) : forPeople())
  }

  /** Each value on a line of its own with --json, or else a table of their rows. */
  list<T>(values: readonly T[], rowOf: (value: T) => Record<string, Cell>): Promise<void> {
    return this.print(values, () => table(values.map(rowOf)))
  }

  interrupt(): void {
    this.#interrupt.abort()
  }

  async close(): Promise<void> {
    await this.#core?.close()
  }
}
