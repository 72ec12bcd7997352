import { SNS } from '@aws-sdk/client-sns'
import { SQS } from '@aws-sdk/client-sqs'
import { policyAdmitting } from '../providers/common/aws/queue-policy.ts'
import { CHECK_INS, CREDENTIALS, DEAD_LETTERS, REGION, REGISTRATIONS, TOPIC } from './names.ts'

const EVENTS = ['hack-26', 'hack-26', 'design-jam-26', 'data-day-26']
/** High enough that a person exploring does not dead-letter everything. */
const MAX_RECEIVE_COUNT = 100
const MessageAttributes = { source: { DataType: 'String', StringValue: 'signup-form' } }

function registration(number: number, changes: object = {}): string {
  return JSON.stringify({
    registrationId: `r-${1000 + number}`,
    eventId: EVENTS[(number - 1) % EVENTS.length],
    schemaVersion: 1,
    createdAt: new Date(Date.now() - (30 - number) * 60_000).toISOString(),
    attendee: { email: `attendee${number}@example.com` },
    ...changes,
  })
}

async function createQueue(sqs: SQS, QueueName: string, Attributes = {}): Promise<{ url?: string; arn: string }> {
  const { QueueUrl } = await sqs.createQueue({ QueueName, Attributes })
  const answer = await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ['QueueArn'] })
  return { url: QueueUrl, arn: answer.Attributes?.QueueArn ?? '' }
}

async function send(sqs: SQS, QueueUrl: string | undefined, bodies: readonly string[]): Promise<void> {
  for (const MessageBody of bodies) await sqs.sendMessage({ QueueUrl, MessageBody, MessageAttributes })
}

async function seedRegistrations(sqs: SQS, sns: SNS): Promise<void> {
  const deadLetters = await createQueue(sqs, DEAD_LETTERS)
  const redrive = (maxReceiveCount: number): string =>
    JSON.stringify({ deadLetterTargetArn: deadLetters.arn, maxReceiveCount })
  const { url: QueueUrl, arn } = await createQueue(sqs, REGISTRATIONS, { RedrivePolicy: redrive(1) })

  // These really die: they are received once and not deleted, and the next receive moves them.
  await send(sqs, QueueUrl, [registration(21), registration(22, { schemaVersion: 2 }), registration(23)])
  const receiveAll = { QueueUrl, MaxNumberOfMessages: 10, VisibilityTimeout: 30 }
  const { Messages = [] } = await sqs.receiveMessage(receiveAll)
  for (const { ReceiptHandle } of Messages)
    await sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle, VisibilityTimeout: 0 })
  await sqs.receiveMessage(receiveAll)

  const { TopicArn = '' } = await sns.createTopic({ Name: TOPIC })
  const Attributes = { RedrivePolicy: redrive(MAX_RECEIVE_COUNT), Policy: policyAdmitting(arn, TopicArn) }
  await sqs.setQueueAttributes({ QueueUrl, Attributes })
  await sns.subscribe({ TopicArn, Protocol: 'sqs', Endpoint: arn })

  const valid = Array.from({ length: 9 }, (_, index) => registration(index + 1))
  const sentTwice = valid.slice(2, 3)
  await send(sqs, QueueUrl, [...valid, ...sentTwice, registration(10, { attendee: { email: 'not-an-email' } })])
  await sns.publish({ TopicArn, Subject: 'New registration', Message: registration(11), MessageAttributes })
}

async function seedCheckIns(sqs: SQS): Promise<void> {
  const { url } = await createQueue(sqs, CHECK_INS, { FifoQueue: 'true' })
  for (const number of [1, 3]) {
    for (const [index, step] of ['arrived', 'badge-printed', 'seated'].entries()) {
      const registrationId = `r-${1000 + number}`
      await sqs.sendMessage({
        QueueUrl: url,
        MessageBody: JSON.stringify({ registrationId, step, sequence: index + 1 }),
        MessageGroupId: registrationId,
        MessageDeduplicationId: `${registrationId}-${step}`,
      })
    }
  }
}

export async function seed(endpoint: string): Promise<void> {
  const config = {
    endpoint,
    region: REGION,
    credentials: { ...CREDENTIALS },
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
  }
  const sqs = new SQS({ ...config, useQueueUrlAsEndpoint: false })
  const sns = new SNS(config)
  try {
    await Promise.all([seedRegistrations(sqs, sns), seedCheckIns(sqs)])
  } finally {
    sqs.destroy()
    sns.destroy()
  }
}
