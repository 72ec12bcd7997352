import type { Destination } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import type { SnsSettings } from '../../../shared/providers/sns.ts'
import { type AwsAccount, servicesByRegion } from '../common/aws/account.ts'
import { nameInArn, parseArn } from '../common/aws/arn.ts'
import { invalid, unless } from '../common/failures.ts'
import type { Connection, Ctx, Endpoint, OpenOptions, ProviderHost } from '../contract.ts'
import { topicEndpoint } from './endpoint.ts'
import { removeTap } from './tap.ts'
import { createSnsClient, listTopicArns, type Sns, type Topic, topicAttributes } from './topic.ts'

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

export class SnsConnection implements Connection {
  readonly topics: Topics
  readonly #account: AwsAccount
  readonly #host: ProviderHost
  readonly #webhookSecret: string | undefined

  constructor(account: AwsAccount, settings: SnsSettings, host: ProviderHost) {
    this.topics = new Topics(account, settings)
    this.#account = account
    this.#host = host
    this.#webhookSecret = settings.webhookSecret
  }

  async list({ signal }: Ctx): Promise<Destination[]> {
    const arns = await listTopicArns(await this.topics.service(), signal)
    return arns.map((arn) => ({ name: nameInArn(arn), kind: 'topic', badges: arn.endsWith('.fifo') ? ['FIFO'] : [] }))
  }

  async open(name: string, _options: OpenOptions, { signal }: Ctx): Promise<Endpoint> {
    const topic = await this.topics.find(name, signal)
    const attributes = await unless(['forbidden'], topicAttributes(topic, signal))
    return topicEndpoint(topic, attributes ?? {}, this.#host, this.#webhookSecret)
  }

  async removeResource({ topicArn, queueName }: JsonObject): Promise<void> {
    await removeTap(await this.topics.at(String(topicArn)), String(queueName))
  }

  /** Each request stands alone, so there is no link to break. */
  isBroken(): boolean {
    return false
  }

  async close(): Promise<void> {
    this.#account.close()
  }
}
