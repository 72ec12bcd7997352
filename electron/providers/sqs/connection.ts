import type { Destination } from '../../../shared/model/destination.ts'
import type { SqsSettings } from '../../../shared/providers/sqs.ts'
import { type AwsAccount, servicesByRegion } from '../common/aws/account.ts'
import { isAwsHost, parseArn } from '../common/aws/arn.ts'
import { invalid, unless } from '../common/failures.ts'
import type { Connection, Ctx, Endpoint, OpenOptions } from '../contract.ts'
import { queueEndpoint } from './endpoint.ts'
import { listQueues } from './list.ts'
import {
  createSqsClient,
  findQueue,
  nameInUrl,
  type Queue,
  queueAt,
  readAttributes,
  regionIn,
  type Sqs,
} from './queue.ts'

export class SqsConnection implements Connection {
  readonly service: (region?: string) => Promise<Sqs>
  readonly #account: AwsAccount
  readonly #defaultUrl: string | undefined

  constructor(account: AwsAccount, { queueUrl }: SqsSettings) {
    this.#account = account
    this.#defaultUrl = queueUrl
    this.service = servicesByRegion(account, createSqsClient, regionIn(queueUrl))
  }

  async list({ signal }: Ctx): Promise<Destination[]> {
    return listQueues(await this.service(), signal)
  }

  async open(name: string, _options: OpenOptions, { signal }: Ctx): Promise<Endpoint> {
    const queue = await this.#resolve(name, signal)
    const attributes = await unless(['forbidden'], readAttributes(queue, signal))
    return queueEndpoint(this.#account, queue, attributes ?? {})
  }

  /** Each request stands alone, so there is no link to break. */
  isBroken(): boolean {
    return false
  }

  async close(): Promise<void> {
    this.#account.close()
  }

  async #resolve(name: string, signal: AbortSignal): Promise<Queue> {
    const location = this.#defaultUrl && nameInUrl(this.#defaultUrl) === name ? this.#defaultUrl : name
    const sqs = await this.service(regionIn(location))
    const url = /^https?:/.test(location) ? URL.parse(location) : null
    if (url && !sqs.emulated && !isAwsHost(url.hostname)) {
      throw invalid(
        `${url.host} is not one of AWS's hosts.`,
        `Set the custom endpoint, or AWS_ENDPOINT_URL, to ${url.origin}.`,
      )
    }
    const queue = url ? queueAt(sqs, location) : await findQueue(sqs, location, signal)
    if (location === this.#defaultUrl || !(url || parseArn(location))) return queue
    // A short name must lead back to this queue, and not to its namesake in another account.
    const namesake = await this.service()
      .then((home) => findQueue(home, queue.name, signal))
      .catch(() => undefined)
    const same = namesake && new URL(namesake.url).pathname === new URL(queue.url).pathname
    return same ? queue : { ...queue, name: location }
  }
}
