import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Delivery } from '../../providers/contract.ts'
import type { Call } from '../call.ts'
import type { Lease } from '../leases/lease.ts'
import { holdSeconds } from '../leases/terms.ts'
import { capability } from '../places.ts'
import { numeral } from '../wording.ts'
import type { Read } from './read.ts'
import { markReceived, scan } from './scan.ts'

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
    filtered: picker.filtered,
    streaming: false,
    waitSeconds: options.waitSeconds,
    visibilitySeconds: seconds,
    async onBatch(batch, holding) {
      const picked = picker.among(batch)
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
