import type { ParsedInput } from '../../../shared/commands/index.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Delivery, ItemResult, Receive } from '../../providers/contract.ts'
import type { Call } from '../call.ts'
import { prepareDelete } from '../history/undo.ts'
import type { Lease } from '../leases/lease.ts'
import { capability, type Opened } from '../places.ts'
import { counted, numeral } from '../wording.ts'
import type { Read } from './read.ts'
import { markReceived, scan } from './scan.ts'

type ReceiveInput = ParsedInput<'messages.receive'>

const LONGEST_HOLD_SECONDS = 12 * 3_600

export function holdLimits({ visibility }: Receive): { defaultSeconds: number; maxSeconds: number } {
  return visibility ?? { defaultSeconds: LIMITS.holdSeconds, maxSeconds: LONGEST_HOLD_SECONDS }
}

export function holdSeconds(receive: Receive, asked: number | undefined): number {
  const { defaultSeconds, maxSeconds } = holdLimits(receive)
  // A queue's own timeout may be 0, which would void every lease at once.
  if (asked === undefined) return defaultSeconds || 30
  if (asked <= maxSeconds) return asked
  throw new Failure(
    'invalid-input',
    `A message can be held for ${numeral(maxSeconds)} seconds at most.`,
    'Ask for less.',
  )
}

export async function deadLetterRoute(call: Call, opened: Opened): Promise<string> {
  const route = await capability(opened, 'receive').deadLetterRoute?.(call)
  if (route) return route
  throw new Failure(
    'unsupported',
    `${opened.endpoint.name} has no dead-letter route that is known to reach a queue, so the message could be lost.`,
    'Give it a dead-letter queue, or move the message to one.',
  )
}

export interface HoldOptions {
  readonly count: number
  readonly visibilitySeconds?: number
  readonly waitSeconds: number
  readonly autoExtend: boolean
}

/** Receives messages and gives each a lease. The caller has made the risk check. */
export async function hold(call: Call, { opened, tally, picker, sink }: Read, options: HoldOptions): Promise<Lease[]> {
  const { leases } = call.services
  const receive = capability(opened, 'receive')
  const seconds = holdSeconds(receive, options.visibilitySeconds)
  const held = leases.heldBy(call.caller).length
  if (held + options.count > LIMITS.heldMessages) {
    throw new Failure(
      'too-large',
      `At most ${numeral(LIMITS.heldMessages)} messages can be held at a time, and ${numeral(held)} are.`,
      'Receive fewer, or settle some first.',
    )
  }
  if (picker.filtered && receive.releaseScope === 'batch') {
    throw new Failure(
      'unsupported',
      'Here, releasing the messages that a filter passes over would free the others too.',
      'Receive without a filter.',
    )
  }

  const granted: Lease[] = []
  await scan(call, opened, tally, {
    wanted: () => options.count - granted.length,
    ...{ filtered: picker.filtered, streaming: false, waitSeconds: options.waitSeconds, visibilitySeconds: seconds },
    async onBatch(batch, holding) {
      const picked = batch.filter(({ message }) => picker.takes(message))
      if (picked.length === 0) return
      const { firstRow, blank } = await sink.put(picked)
      holding.drop(picked)
      const terms = { owner: call.caller, opened, seconds, autoExtend: options.autoExtend, capture: sink.capture?.id }
      for (const lease of leases.grant(picked, { ...terms, batch: granted }, firstRow)) {
        lease.isBlank = blank.has(lease.delivery as Delivery)
        granted.push(lease)
      }
      markReceived(call, opened, picked)
    },
  })
  return granted
}

/** Writes each message out, and only then settles it. It streams any number when they leave the queue. */
export async function receiveAndSettle(call: Call, read: Read, input: ReceiveInput): Promise<void> {
  const { opened, tally, picker, sink } = read
  const { afterwards, waitSeconds } = input
  const receive = capability(opened, 'receive')
  const removes = afterwards === 'ack' || afterwards === 'dead-letter'
  const seconds = holdSeconds(receive, input.visibilitySeconds)
  const leavesToBroker = afterwards === 'leave' && receive.visibility !== undefined
  if (afterwards === 'dead-letter') await deadLetterRoute(call, opened)
  const { risks } = call.services
  await (!removes || picker.filtered ? risks.check(call, opened) : risks.checkIfNear(call, opened))
  const what = input.max ? `up to ${counted(input.max)}` : 'every message'
  const keep = afterwards === 'ack' ? await prepareDelete(call, opened, { what, explicit: true }) : undefined
  if (afterwards === 'leave' && !leavesToBroker)
    tally.note('This broker has no visibility timeout: the messages return as soon as this ends.')

  const count = (results: readonly ItemResult[]): void => {
    for (const result of results) {
      if (result.ok) continue
      tally.unsettled++
      tally.note(`A message was written out but not settled: ${result.error.message}`)
    }
  }
  const left = new Set<string | undefined>()
  let settling: Promise<unknown> = Promise.resolve()
  let isStopped = false
  await scan(call, opened, tally, {
    wanted: () => (isStopped ? 0 : picker.wanted()),
    ...{ filtered: picker.filtered, streaming: removes, waitSeconds },
    visibilitySeconds: leavesToBroker ? seconds : input.visibilitySeconds,
    settled: async () => void (await settling),
    async onBatch(batch, holding) {
      // A message that we left has come round again: the whole queue has been seen.
      isStopped = leavesToBroker && batch.some(({ message }) => message.id !== undefined && left.has(message.id))
      const picked = batch.filter(({ message }) => !(message.id && left.has(message.id)) && picker.takes(message))
      if (picked.length === 0) return
      const { blank } = await sink.put(picked)
      if (leavesToBroker) {
        for (const { message } of picked) left.add(message.id)
        holding.drop(picked)
        markReceived(call, opened, picked)
      }
      if (!removes) return
      const unwritten = (delivery: Delivery): boolean =>
        blank.has(delivery) || (afterwards === 'ack' && !!delivery.message.unreadable)
      const written = picked.filter((delivery) => !unwritten(delivery))
      if (written.length < picked.length) {
        tally.unsettled += picked.length - written.length
        tally.note('A message of which nothing could be written out was left in the queue.')
      }
      keep?.(written.map(({ message }) => message))
      // The next batch is written while this one is settled; in a FIFO group it cannot come sooner.
      const previous = settling
      settling = Promise.all([previous, holding.settle(written, afterwards).then(count)]).then(() => undefined)
      await (opened.endpoint.orderedGroups ? settling : previous)
    },
  })
}
