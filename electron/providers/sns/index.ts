import { ListTopicsCommand } from '@aws-sdk/client-sns'
import { snsSchema } from '../../../shared/providers/sns.ts'
import { AwsAccount } from '../common/aws/account.ts'
import { parseArn } from '../common/aws/arn.ts'
import { awsSteps } from '../common/aws/test-steps.ts'
import { NO_DESTINATION, notTested, runSteps, type Step } from '../common/test-steps.ts'
import type { Provider } from '../contract.ts'
import { SnsConnection } from './connection.ts'
import { shapes } from './shapes.ts'
import { topicAttributes } from './topic.ts'
import { Topics } from './topics.ts'

function destinationStep(topics: Topics, name: string | undefined, signal: AbortSignal): Step {
  return {
    name: 'Destination',
    async run() {
      if (!name) return NO_DESTINATION
      const topic = await topics.find(name, signal)
      await topicAttributes(topic, signal)
      return `Topic ${topic.name} exists.`
    },
  }
}

export const provider: Provider = {
  shapes,

  async connect(given, host) {
    const settings = snsSchema.parse(given)
    const connection = new SnsConnection(await AwsAccount.open(settings), settings, host)
    // Names a region mismatch now, rather than at the first read.
    if (settings.topicArn) await connection.topics.at(settings.topicArn)
    return connection
  },

  test: (given, destination, { signal }) =>
    runSteps(async (defer) => {
      const settings = snsSchema.parse(given)
      const account = await AwsAccount.open(settings)
      defer(() => account.close())
      const topics = new Topics(account, settings)
      const sns = await topics.service(parseArn(destination ?? '')?.region)
      const list = (): Promise<unknown> =>
        sns.call('sns:ListTopics', (client) => client.send(new ListTopicsCommand({}), { abortSignal: signal }))
      return [
        ...awsSteps(account, sns, list, signal),
        destinationStep(topics, destination, signal),
        notTested('Permission to publish', 'Trying it would reach every subscriber.'),
        notTested('Permission to subscribe', 'Trying it would create a subscription.'),
      ]
    }, signal),
}
