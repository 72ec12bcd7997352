import type { Destination } from '../../../shared/model/destination.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import type { SnsSettings } from '../../../shared/providers/sns.ts'
import type { AwsAccount } from '../common/aws/account.ts'
import { nameInArn } from '../common/aws/arn.ts'
import { unless } from '../common/failures.ts'
import type { Connection, Ctx, Endpoint, OpenOptions, ProviderHost } from '../contract.ts'
import { topicEndpoint } from './endpoint.ts'
import { removeTap } from './tap.ts'
import { listTopicArns, topicAttributes } from './topic.ts'
import { Topics } from './topics.ts'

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
