import { GetQueueAttributesCommand, GetQueueUrlCommand, type QueueAttributeName, SQSClient } from '@aws-sdk/client-sqs'
import type { Stats } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { parseArn } from '../common/aws/arn.ts'
import type { AwsService, ClientConfig } from '../common/aws/service.ts'
import { unless } from '../common/failures.ts'

export type Sqs = AwsService<SQSClient>
export type QueueAttributes = Partial<Record<QueueAttributeName, string>>

export interface Queue {
  readonly sqs: Sqs
  readonly name: string
  readonly url: string
  readonly fifo: boolean
}

interface RedrivePolicy {
  readonly targetArn: string
  readonly maxReceiveCount: number
}

export function createSqsClient(config: ClientConfig): SQSClient {
  // By default, signed requests go to whichever host a queue URL names, and one checksum mismatch
  // throws away a whole response whose messages are already in flight.
  return new SQSClient({ ...config, useQueueUrlAsEndpoint: false, md5: false })
}

export function nameInUrl(url: string): string {
  return url.split('/').findLast(Boolean) ?? url
}

/** The region inside a queue's URL or ARN. */
export function regionIn(destination: string | undefined): string | undefined {
  const host = URL.parse(destination ?? '')?.hostname ?? ''
  return parseArn(destination ?? '')?.region ?? /(?:^|\.)([a-z]{2,4}(?:-[a-z]+)+-\d+)\./.exec(host)?.[1]
}

export function queueAt(sqs: Sqs, url: string): Queue {
  const name = nameInUrl(url)
  return { sqs, url, name, fifo: name.endsWith('.fifo') }
}

export async function findQueue(sqs: Sqs, nameOrArn: string, abortSignal: AbortSignal): Promise<Queue> {
  const arn = parseArn(nameOrArn)
  const input = { QueueName: arn?.name ?? nameOrArn, QueueOwnerAWSAccountId: arn?.account }
  const found = await unless(
    ['not-found', 'invalid-input'],
    sqs.call('sqs:GetQueueUrl', (client) => client.send(new GetQueueUrlCommand(input), { abortSignal })),
  )
  if (found?.QueueUrl) return queueAt(sqs, found.QueueUrl)
  throw new Failure(
    'not-found',
    `There is no queue "${input.QueueName}" in ${sqs.region} that this identity can see.`,
    "Check the name (it is case-sensitive) and the region, or give the queue's URL.",
  )
}

export async function readAttributes({ sqs, url }: Queue, abortSignal: AbortSignal): Promise<QueueAttributes> {
  const command = new GetQueueAttributesCommand({ QueueUrl: url, AttributeNames: ['All'] })
  const answer = await sqs.call('sqs:GetQueueAttributes', (client) => client.send(command, { abortSignal }))
  return answer.Attributes ?? {}
}

export function redrivePolicy({ RedrivePolicy: text }: QueueAttributes): RedrivePolicy | undefined {
  const policy = JSON.parse(text || '{}') as { deadLetterTargetArn?: string; maxReceiveCount?: string | number }
  if (!policy.deadLetterTargetArn) return undefined
  return { targetArn: policy.deadLetterTargetArn, maxReceiveCount: Number(policy.maxReceiveCount ?? 10) }
}

export function optionalNumber(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text)
}

export function statsOf(attributes: QueueAttributes): Stats {
  return {
    depth: optionalNumber(attributes.ApproximateNumberOfMessages),
    inFlight: optionalNumber(attributes.ApproximateNumberOfMessagesNotVisible),
    delayed: optionalNumber(attributes.ApproximateNumberOfMessagesDelayed),
  }
}
