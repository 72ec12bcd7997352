import { ListQueuesCommand } from '@aws-sdk/client-sqs'
import { sqsSchema } from '../../../shared/providers/sqs.ts'
import { AwsAccount } from '../common/aws/account.ts'
import { awsSteps } from '../common/aws/test-steps.ts'
import { NO_DESTINATION, notTested, runSteps, type Step } from '../common/test-steps.ts'
import type { Ctx, Provider } from '../contract.ts'
import { SqsConnection } from './connection.ts'
import { regionIn } from './queue.ts'
import { shapes } from './shapes.ts'

function destinationStep(connection: SqsConnection, name: string | undefined, ctx: Ctx): Step {
  return {
    name: 'Destination',
    async run() {
      if (!name) return NO_DESTINATION
      const endpoint = await connection.open(name, {}, ctx)
      const stats = await endpoint.stats?.({ thorough: false }, ctx)
      return `Queue ${endpoint.name} exists, with about ${stats?.depth} waiting.`
    },
  }
}

export const provider: Provider = {
  shapes,

  async connect(given) {
    const settings = sqsSchema.parse(given)
    const connection = new SqsConnection(await AwsAccount.open(settings), settings)
    // Names a region mismatch now, rather than at the first read.
    if (settings.queueUrl) await connection.service()
    return connection
  },

  test: (given, destination, ctx) =>
    runSteps(async (defer) => {
      const settings = sqsSchema.parse(given)
      const account = await AwsAccount.open(settings)
      defer(() => account.close())
      const connection = new SqsConnection(account, settings)
      const sqs = await connection.service(regionIn(destination))
      const command = new ListQueuesCommand({ MaxResults: 1 })
      const list = (): Promise<unknown> =>
        sqs.call('sqs:ListQueues', (client) => client.send(command, { abortSignal: ctx.signal }))
      return [
        ...awsSteps(account, sqs, list, ctx.signal),
        destinationStep(connection, destination, ctx),
        notTested('Permission to receive', 'Trying it would raise the receive count of a message.'),
        notTested('Permission to send and delete', 'Trying it would change the queue.'),
      ]
    }, ctx.signal),
}
