import { SNS } from '@aws-sdk/client-sns'
import { SQS } from '@aws-sdk/client-sqs'

type Emulator = { endpoint: string; region?: string }

/** The bare SDK, for seeding and confirming without the code under test. */
export function awsClient({ endpoint, region = 'us-east-1' }: Emulator) {
  const config = { endpoint, region, credentials: { accessKeyId: 'test', secretAccessKey: 'test' } }
  const sqs = new SQS({ ...config, useQueueUrlAsEndpoint: false })
  const sns = new SNS(config)
  const urlOf = async (QueueName: string) => (await sqs.getQueueUrl({ QueueName })).QueueUrl
  const attributes = async (name: string) =>
    (await sqs.getQueueAttributes({ QueueUrl: await urlOf(name), AttributeNames: ['All'] })).Attributes ?? {}

  async function createQueue(QueueName: string, extra: Record<string, string> = {}) {
    const Attributes = QueueName.endsWith('.fifo') ? { FifoQueue: 'true', ...extra } : extra
    const { QueueUrl } = await sqs.createQueue({ QueueName, Attributes })
    return { name: QueueName, url: QueueUrl, arn: (await attributes(QueueName)).QueueArn }
  }

  return {
    sqs,
    sns,
    urlOf,
    attributes,
    createQueue,
    async createQueueWithDeadLetters(name: string, deadLetterName: string, maxReceiveCount: number) {
      const { arn } = await createQueue(deadLetterName)
      return createQueue(name, { RedrivePolicy: JSON.stringify({ deadLetterTargetArn: arn, maxReceiveCount }) })
    },
    /** `extra` is merged into each entry. */
    async send(name: string, bodies: string[], extra = {}) {
      const QueueUrl = await urlOf(name)
      for (let start = 0; start < bodies.length; start += 10) {
        const Entries = bodies
          .slice(start, start + 10)
          .map((MessageBody, index) => ({ Id: `m${index}`, MessageBody, ...extra }))
        const { Failed } = await sqs.sendMessageBatch({ QueueUrl, Entries })
        if (Failed?.length) throw new Error(Failed[0].Message)
      }
    },
    async counts(name: string) {
      const found = await attributes(name)
      return {
        ready: Number(found.ApproximateNumberOfMessages),
        inFlight: Number(found.ApproximateNumberOfMessagesNotVisible),
      }
    },
    /** Receives and deletes all that is available. */
    async drain(name: string) {
      const QueueUrl = await urlOf(name)
      const drained = []
      for (;;) {
        const { Messages = [] } = await sqs.receiveMessage({
          QueueUrl,
          MaxNumberOfMessages: 10,
          MessageAttributeNames: ['All'],
          MessageSystemAttributeNames: ['All'],
        })
        if (Messages.length === 0) return drained
        drained.push(...Messages)
        const Entries = Messages.map(({ ReceiptHandle }, index) => ({ Id: `m${index}`, ReceiptHandle }))
        await sqs.deleteMessageBatch({ QueueUrl, Entries })
      }
    },
    close() {
      sqs.destroy()
      sns.destroy()
    },
  }
}
