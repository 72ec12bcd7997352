import { SendMessageBatchCommand, type SendMessageBatchRequestEntry } from '@aws-sdk/client-sqs'
import { PROPERTY } from '../../../shared/model/message.ts'
import { sqsManifest } from '../../../shared/providers/sqs.ts'
import type { Prepared } from '../common/aws/outgoing.ts'
import { batchPublish } from '../common/aws/publish.ts'
import { invalid } from '../common/failures.ts'
import { numberAtMost } from '../common/send-fields.ts'
import type { Publish } from '../contract.ts'
import type { Queue, QueueAttributes } from './queue.ts'

const MAX_DELAY_SECONDS = 900

function toEntry({ text, fields, common }: Prepared, fifo: boolean): Omit<SendMessageBatchRequestEntry, 'Id'> {
  const delay = numberAtMost(MAX_DELAY_SECONDS, fields, PROPERTY.delaySeconds)
  if (fifo && delay) throw invalid('A FIFO queue cannot delay a single message.', 'Set the delay on the queue.')
  const trace = fields.get('traceHeader')
  const system = trace ? { AWSTraceHeader: { DataType: 'String', StringValue: trace } } : undefined
  return { ...common, MessageBody: text, DelaySeconds: fifo ? undefined : delay, MessageSystemAttributes: system }
}

export function createPublish({ sqs, url, fifo }: Queue, attributes: QueueAttributes): Publish {
  const action = 'sqs:SendMessage'
  return batchPublish({
    manifest: sqsManifest,
    fifo,
    attributes,
    defaultMaxBytes: 1024 * 1024,
    context: sqs.context(action),
    toEntry: (prepared) => toEntry(prepared, fifo),
    request: (Entries) =>
      sqs.call(action, (client) => client.send(new SendMessageBatchCommand({ QueueUrl: url, Entries }))),
  })
}
