import { awsClient } from '../../brokers/clients/aws.ts'
import { startFauxqs } from '../../brokers/fauxqs.ts'
import { uniqueName } from '../../support/names.ts'
import { suiteBroker } from '../../support/suite-broker.ts'
import { openCore } from '../harness.ts'

/** An emulator for the calling file, and a core with a fresh queue on it for each test. */
export function sqsSuite() {
  const { broker: server, client: aws } = suiteBroker(startFauxqs, awsClient)

  async function setUp({ bodies = [], maxReceives = 0, fifo = false, connection: extra = {}, ...options } = {}) {
    const app = openCore(options)
    const connection = await app.save('sqs', server.settings, extra)
    const queue = uniqueName('q') + (fifo ? '.fifo' : '')
    const deadLetters = `dead-${queue}`
    await (maxReceives ? aws.createQueueWithDeadLetters(queue, deadLetters, maxReceives) : aws.createQueue(queue))
    await aws.send(queue, bodies)
    return { ...app, connection, queue, deadLetters, place: { connection, destination: queue } }
  }
  const drained = async (queue) => (await aws.drain(queue)).map(({ Body }) => Body)
  const sendToGroups = async (queue, pairs) => {
    for (const [body, group] of pairs)
      await aws.send(queue, [body], { MessageGroupId: group, MessageDeduplicationId: body })
  }
  /** A consumer that fails, played by the independent client. */
  const failOnce = async (queue) => {
    const QueueUrl = await aws.urlOf(queue)
    const { Messages = [] } = await aws.sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10, VisibilityTimeout: 30 })
    for (const { ReceiptHandle } of Messages)
      await aws.sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle, VisibilityTimeout: 0 })
  }
  return { server, aws, setUp, drained, sendToGroups, failOnce }
}
