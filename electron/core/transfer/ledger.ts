import type { TransferReport } from '../../../shared/commands/transfers.ts'
import type { ErrorCode, Problem } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { Tally } from '../reading/tally.ts'
import { counted, numeral } from '../wording.ts'

const LISTED = 100
const PREVIEWS = 5
const PREVIEW_CHARACTERS = 200_000

/** After these, the target may have the message although it never said so. */
const AMBIGUOUS: readonly ErrorCode[] = ['timeout', 'unreachable', 'cancelled', 'internal']
/** These are about one message; any other failure would meet the next message too. */
const PER_MESSAGE: readonly ErrorCode[] = ['invalid-input', 'too-large', 'unsupported']

export interface Verb {
  readonly done: string
  readonly planned: string
  /** The source loses what the target gains. */
  readonly removes: boolean
}

/** The running account of one transfer. */
export class Ledger {
  readonly #call: Call
  readonly #failures = new Map<string, Problem & { count: number }>()
  readonly #duplicateIds: string[] = []
  readonly #previews: { before: string; after: string }[] = []
  readonly losses = new Set<string>()
  readonly tally: Tally
  matched = 0
  sent = 0
  removed = 0
  failed = 0
  possibleDuplicates = 0
  /** Set once there is no point in sending more. */
  halted = false

  constructor(call: Call) {
    this.#call = call
    this.tally = new Tally(call)
  }

  get isOver(): boolean {
    return this.halted || this.#call.signal.aborted
  }

  fail(problem: Problem, count = 1): void {
    this.failed += count
    this.problem(problem, count)
  }

  /** A failure that leaves no further message unsent. */
  problem({ code, message, hint }: Problem, count = 1): void {
    const known = this.#failures.get(message)
    if (known) known.count += count
    else if (this.#failures.size < LISTED) this.#failures.set(message, { code, message, hint, count })
  }

  sendFailed(message: Message, problem: Problem): void {
    this.fail(problem)
    if (AMBIGUOUS.includes(problem.code)) this.mayBeDuplicated([message.id])
    if (!PER_MESSAGE.includes(problem.code)) this.halted = true
  }

  mayBeDuplicated(ids: readonly (string | undefined)[], count = ids.length): void {
    this.possibleDuplicates += count
    for (const id of ids) if (id !== undefined && this.#duplicateIds.length < LISTED) this.#duplicateIds.push(id)
  }

  preview(before: string, after: string): void {
    if (this.#previews.length === PREVIEWS) return
    this.#previews.push({ before: before.slice(0, PREVIEW_CHARACTERS), after: after.slice(0, PREVIEW_CHARACTERS) })
  }

  report(verb: Verb, dryRun: boolean, destination: string): TransferReport {
    const { matched, sent, removed, failed, possibleDuplicates, tally } = this
    const cancelled = this.#call.signal.aborted
    const read = tally.summary()
    const sentences = [
      dryRun
        ? `Would ${verb.planned} ${counted(matched - failed)} to ${destination}.`
        : `${verb.done} ${counted(sent)} to ${destination}.`,
      failed > 0 &&
        `${numeral(failed)} ${dryRun ? 'would fail' : 'failed'}${verb.removes ? ' and stay in the source' : ''}.`,
      possibleDuplicates > 0 && `${numeral(possibleDuplicates)} may have been duplicated.`,
      tally.examined > 0 && (tally.examined !== matched || tally.shortfall) && read.summary,
      cancelled && 'Cancelled before the end.',
    ]
    return {
      dryRun,
      matched,
      sent,
      removed,
      failed,
      possibleDuplicates,
      cancelled,
      examined: tally.examined,
      incomplete: tally.shortfall !== undefined,
      duplicateIds: this.#duplicateIds,
      losses: [...this.losses],
      failures: this.#call.services.redactor.value([...this.#failures.values()]),
      notes: read.notes,
      previews: this.#previews,
      summary: sentences.filter(Boolean).join(' '),
    }
  }
}
