import type { ConsumerInfo } from '@nats-io/jetstream'
import { millis } from '@nats-io/transport-node'
import type { CheckResults } from '../../../shared/model/findings.ts'
import { type Found, runChecks } from '../common/checks.ts'
import { durationText } from '../common/time.ts'
import type { Evidence } from '../contract.ts'

const ackWaitOf = ({ config }: ConsumerInfo): number => millis(config.ack_wait ?? 0) / 1000

function nobodyAsks({ name, config, num_pending, num_waiting, num_ack_pending, push_bound }: ConsumerInfo): Found[] {
  if (num_pending === 0 || num_ack_pending > 0 || (config.deliver_subject ? push_bound : num_waiting > 0)) return []
  return [
    {
      severity: 'warning',
      title: `Nothing is asking the consumer "${name}" for its messages`,
      evidence: [`${num_pending} pending, none awaiting an ack, and no worker waiting.`],
      nextStep: 'Start its worker, or delete the consumer if it is retired.',
    },
  ]
}

function atAckLimit({ name, config, num_ack_pending }: ConsumerInfo): Found[] {
  const { max_ack_pending: limit = -1 } = config
  if (limit <= 0 || num_ack_pending < limit) return []
  return [
    {
      severity: 'problem',
      title: `The consumer "${name}" delivers nothing more until something is acknowledged`,
      evidence: [`${num_ack_pending} await an ack, and max_ack_pending is ${limit}.`],
      nextStep: 'If this lasts, its worker is stuck or never acknowledges. Fix that, or raise max_ack_pending.',
    },
  ]
}

function redelivering(info: ConsumerInfo): Found[] {
  if (info.num_redelivered === 0) return []
  return [
    {
      severity: 'warning',
      title: `The consumer "${info.name}" is redelivering messages`,
      evidence: [`${info.num_redelivered} redelivered.`, `The ack wait is ${durationText(ackWaitOf(info))}.`],
      nextStep:
        'Its worker naks them or misses the ack wait, unless they were released here. Term what can never succeed.',
    },
  ]
}

function ackWaitTooShort(info: ConsumerInfo, processingSeconds: number): Found[] {
  if (processingSeconds < ackWaitOf(info)) return []
  return [
    {
      severity: 'problem',
      title: `The ack wait of "${info.name}" ends before its handler does`,
      evidence: [`It is ${durationText(ackWaitOf(info))}, and the handler takes ${durationText(processingSeconds)}.`],
      nextStep: 'Raise ack_wait, or have the handler report that it is in progress.',
    },
  ]
}

export function diagnoseConsumers(
  consumers: readonly ConsumerInfo[],
  { processingSeconds }: Evidence,
): Promise<CheckResults> {
  return runChecks({
    'pending-without-worker': () => consumers.flatMap(nobodyAsks),
    'max-ack-pending': () => consumers.flatMap(atAckLimit),
    redelivered: () => consumers.flatMap(redelivering),
    'ack-wait-too-short': () =>
      processingSeconds === undefined
        ? { skipped: 'No processing time was given.' }
        : consumers.flatMap((info) => ackWaitTooShort(info, processingSeconds)),
  })
}
