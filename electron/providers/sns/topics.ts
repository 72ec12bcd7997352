import { Failure } from '../../../shared/model/errors.ts'
import type { SnsSettings } from '../../../shared/providers/sns.ts'
import { type AwsAccount, servicesByRegion } from '../common/aws/account.ts'
import { nameInArn, parseArn } from '../common/aws/arn.ts'
import { invalid } from '../common/failures.ts'
import { createSnsClient, listTopicArns, type Sns, type Topic } from './topic.ts'

/** Finds topics by name or ARN. */
export class Topics {
  readonly service: (region?: string) => Promise<Sns>
  readonly #account: AwsAccount
  readonly #defaultArn: string | undefined

  constructor(account: AwsAccount, { topicArn }: SnsSettings) {
    this.#account = account
    this.#defaultArn = topicArn
    this.service = servicesByRegion(account, createSnsClient, parseArn(topicArn ?? '')?.region)
  }

  async at(arn: string): Promise<Topic> {
    const parts = parseArn(arn)
    if (parts?.service !== 'sns')
      throw invalid(`"${arn}" is not a topic's ARN.`, 'Give one like arn:aws:sns:REGION:ACCOUNT:NAME.')
    const sns = await this.service(parts.region)
    return { account: this.#account, sns, arn, name: parts.name, fifo: arn.endsWith('.fifo') }
  }

  async find(name: string, signal: AbortSignal): Promise<Topic> {
    if (this.#defaultArn && [this.#defaultArn, nameInArn(this.#defaultArn)].includes(name))
      return this.at(this.#defaultArn)
    if (name.startsWith('arn:')) {
      const topic = await this.at(name)
      // A short name must lead back to this topic, and not to its namesake in another account.
      const listed = await this.service()
        .then((home) => listTopicArns(home, signal))
        .catch((): string[] => [])
      return listed.includes(name) ? topic : { ...topic, name }
    }
    const sns = await this.service()
    const arn = (await listTopicArns(sns, signal)).find((candidate) => nameInArn(candidate) === name)
    if (arn) return this.at(arn)
    throw new Failure(
      'not-found',
      `There is no topic "${name}" in ${sns.region}.`,
      "Check the name and the region, or give the topic's ARN.",
    )
  }
}
