import { SendMessageBatchCommand, type SendMessageBatchRequestEntry } from '@aws-sdk/client-sqs'
import { type Outgoing, PROPERTY } from '../../../shared/model/message.ts'
import { sqsManifest } from '../../../shared/providers/sqs.ts'
import { adaptFor, prepare, type Target } from '../common/aws/outgoing.ts'
import { BatchSender } from '../common/aws/sender.ts'
import { invalid } from '../common/failures.ts'
import { numberAtMost } from '../common/send-fields.ts'
import type { Publish } from '../contract.ts'
import type { Queue, QueueAttributes } from './queue.ts'

/** For one message, and also for a whole batch. */
const MAX_BYTES = 1024 * 1024
const MAX_DELAY_SECONDS = 900

interface Entry {
  readonly bytes: number
  readonly request: Omit<SendMessageBatchRequestEntry, 'Id'>
}

function toEntry(outgoing: Outgoing, target: Target): Entry {
  const { text, bytes, fields, common } = prepare(outgoing, target)
  const delay = numberAtMost(MAX_DELAY_SECONDS, fields, PROPERTY.delaySeconds)
  if (target.fifo && delay) throw invalid('A FIFO queue cannot delay a single message.', 'Set the delay on the queue.')
  const trace = fields.get('traceHeader')
  const system = trace ? { AWSTraceHeader: { DataType: 'String', StringValue: trace } } : undefined
  return {
    bytes,
    request: {
      ...common,
      MessageBody: text,
      DelaySeconds: target.fifo ? undefined : delay,
      MessageSystemAttributes: system,
    },
  }
}

export function createPublish({ sqs, url, fifo }: Queue, attributes: QueueAttributes): Publish {
  const action = 'sqs:SendMessage'
  const target: Target = {
    manifest: sqsManifest,
    fifo,
    maxBytes: Number(attributes.MaximumMessageSize ?? MAX_BYTES),
    deduplicatesByContent: attributes.ContentBasedDeduplication === 'true',
  }
  const sender = new BatchSender(fifo, (outgoing) => toEntry(outgoing, target), {
    context: sqs.context(action),
    size: { max: target.maxBytes, of: ({ bytes }) => bytes },
    request(batch) {
      const Entries = batch.map(({ request }, index) => ({ ...request, Id: String(index) }))
      return sqs.call(action, (client) => client.send(new SendMessageBatchCommand({ QueueUrl: url, Entries })))
    },
  })
  return {
    adapt: (message) => adaptFor(target, message),
    send: (batch, { signal }) => sender.send(batch, signal),
  }
}
