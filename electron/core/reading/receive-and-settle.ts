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
    filtered: picker.filtered,
    streaming: removes,
    waitSeconds,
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
