import type { ParsedInput } from '../../../shared/commands/index.ts'
import type { Delivery, ItemResult } from '../../providers/contract.ts'
import type { Call } from '../call.ts'
import { prepareDelete } from '../history/undo.ts'
import { deadLetterRoute, holdSeconds } from '../leases/terms.ts'
import { capability } from '../places.ts'
import { counted } from '../wording.ts'
import type { Read } from './read.ts'
import { markReceived, scan } from './scan.ts'

type ReceiveInput = ParsedInput<'messages.receive'>

/** Writes each message out, and only then settles it. */
export async function receiveAndSettle(call: Call, read: Read, input: ReceiveInput): Promise<void> {
  const { afterwards } = input
  const receive = capability(read.opened, 'receive')
  const seconds = holdSeconds(receive, input.visibilitySeconds)
  if (afterwards === 'ack' || afterwards === 'dead-letter') return receiveAndRemove(call, read, input, afterwards)
  await call.services.risks.check(call, read.opened)
  if (afterwards === 'leave' && receive.visibility) return receiveAndLeave(call, read, input, seconds)
  if (afterwards === 'leave')
    read.tally.note('This broker has no visibility timeout: the messages return as soon as this ends.')
  return receiveAndRelease(call, read, input)
}

function receiveAndRelease(
  call: Call,
  { opened, tally, picker, sink }: Read,
  { waitSeconds, visibilitySeconds }: ReceiveInput,
): Promise<void> {
  return scan(call, opened, tally, {
    wanted: picker.wanted,
    filtered: picker.filtered,
    streaming: false,
    waitSeconds,
    visibilitySeconds,
    async onBatch(batch) {
      const picked = picker.among(batch)
      if (picked.length > 0) await sink.put(picked)
    },
  })
}

function receiveAndLeave(
  call: Call,
  { opened, tally, picker, sink }: Read,
  { waitSeconds }: ReceiveInput,
  visibilitySeconds: number,
): Promise<void> {
  const left = new Set<string | undefined>()
  const wasLeft = ({ message }: Delivery): boolean => message.id !== undefined && left.has(message.id)
  let hasComeRound = false
  return scan(call, opened, tally, {
    wanted: () => (hasComeRound ? 0 : picker.wanted()),
    filtered: picker.filtered,
    streaming: false,
    waitSeconds,
    visibilitySeconds,
    async onBatch(batch, holding) {
      // Once a message that we left is back, the whole queue has been seen.
      hasComeRound = batch.some(wasLeft)
      const picked = picker.among(batch.filter((delivery) => !wasLeft(delivery)))
      if (picked.length === 0) return
      await sink.put(picked)
      for (const { message } of picked) left.add(message.id)
      holding.drop(picked)
      markReceived(call, opened, picked)
    },
  })
}

/** Streams any number, since nothing that it wants stays held. */
async function receiveAndRemove(
  call: Call,
  { opened, tally, picker, sink }: Read,
  { max, waitSeconds, visibilitySeconds }: ReceiveInput,
  outcome: 'ack' | 'dead-letter',
): Promise<void> {
  const { risks } = call.services
  if (outcome === 'dead-letter') await deadLetterRoute(call, opened)
  await (picker.filtered ? risks.check(call, opened) : risks.checkIfNear(call, opened))
  const what = max ? `up to ${counted(max)}` : 'every message'
  const keep = outcome === 'ack' ? await prepareDelete(call, opened, { what, explicit: true }) : undefined

  const countFailures = (results: readonly ItemResult[]): void => {
    for (const result of results) {
      if (result.ok) continue
      tally.unsettled++
      tally.note(`A message was written out but not settled: ${result.error.message}`)
    }
  }
  let settling: Promise<void> = Promise.resolve()
  await scan(call, opened, tally, {
    wanted: picker.wanted,
    filtered: picker.filtered,
    streaming: true,
    waitSeconds,
    visibilitySeconds,
    settled: () => settling,
    async onBatch(batch, holding) {
      const picked = picker.among(batch)
      if (picked.length === 0) return
      const { blank } = await sink.put(picked)
      const written = picked.filter((each) => !blank.has(each) && !(outcome === 'ack' && each.message.unreadable))
      if (written.length < picked.length) {
        tally.unsettled += picked.length - written.length
        tally.note('A message of which nothing could be written out was left in the queue.')
      }
      keep?.(written.map(({ message }) => message))
      // The next batch is written while this one is settled; in a FIFO group it cannot come sooner.
      const previous = settling
      settling = Promise.all([previous, holding.settle(written, outcome).then(countFailures)]).then(() => undefined)
      await (opened.endpoint.orderedGroups ? settling : previous)
    },
  })
}
