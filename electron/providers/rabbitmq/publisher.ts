import type { Message as AmqpMessage, ConfirmChannel } from 'amqplib'
import { Failure } from '../../../shared/model/errors.ts'
import { outcomeUnknown } from '../common/failures.ts'
import { failed, OK } from '../common/results.ts'
import { ANSWER_TIMEOUT_MS } from '../common/time.ts'
import type { ItemResult } from '../contract.ts'
import { propertyBytes, publishExactly } from './amqplib-internals.ts'
import type { Publication } from './frames.ts'
import type { Link, WatchedChannel } from './link.ts'

const NACKED = new Failure(
  'broker',
  'RabbitMQ refused the message.',
  'Check whether the queue is full or has no leader.',
)

function unroutable({ exchange, routingKey }: Publication): Failure {
  return exchange === ''
    ? new Failure('unroutable', `There is no queue "${routingKey}".`, 'Check its name, and that it still exists.')
    : new Failure(
        'unroutable',
        `Exchange "${exchange}" routes the key "${routingKey}" to no queue.`,
        'Check the routing key and the bindings.',
      )
}

/** One confirm channel. A message counts as sent only when it is confirmed and was not returned first. */
export class Publisher {
  readonly #link: Link
  readonly #channel: WatchedChannel<ConfirmChannel>
  /** Published, and so far neither confirmed nor returned, in order. */
  readonly #awaited = new Set<Publication>()

  static async open(link: Link): Promise<Publisher> {
    return new Publisher(link, await link.confirmChannel())
  }

  private constructor(link: Link, channel: WatchedChannel<ConfirmChannel>) {
    this.#link = link
    this.#channel = channel
    channel.raw.on('return', (message) => this.#markReturned(message))
  }

  get failure(): Failure | undefined {
    return this.#channel.failure
  }

  get frameMax(): number {
    return this.#link.frameMax
  }

  close(): Promise<void> {
    return this.#channel.close()
  }

  publish(publications: readonly Publication[]): Promise<ItemResult[]> {
    if (this.failure || publications.length === 0) return Promise.resolve(publications.map(() => failed(this.failure)))
    const { promise, resolve } = Promise.withResolvers<ItemResult[]>()
    const results: (ItemResult | undefined)[] = publications.map(() => undefined)
    let open = publications.length
    const finish = (): void => {
      clearTimeout(timer)
      resolve(results.map((result) => result ?? failed(this.#silence())))
    }
    const timer = setTimeout(finish, ANSWER_TIMEOUT_MS)
    for (const publication of publications) this.#awaited.add(publication)
    publishExactly(this.#channel.raw, publications, (index, error) => {
      const publication = publications[index] as Publication
      const returned = !this.#awaited.delete(publication)
      results[index] = returned ? failed(unroutable(publication)) : error ? failed(this.#refusal()) : OK
      if (--open === 0) finish()
      else timer.refresh()
    })
    return promise
  }

  #refusal(): Failure {
    const { failure } = this
    return failure?.code === 'unreachable' ? outcomeUnknown(failure.message) : (failure ?? NACKED)
  }

  #silence(): Failure {
    const { blocked } = this.#link
    return outcomeUnknown(blocked ? `RabbitMQ is blocking publishers: ${blocked}.` : 'RabbitMQ sent no confirm.')
  }

  /** A return names no sequence number, so it is matched by content. In doubt, every candidate counts as failed. */
  #markReturned(returned: AmqpMessage): void {
    const { exchange, routingKey } = returned.fields
    const candidates: Publication[] = []
    for (const publication of this.#awaited) {
      if (publication.exchange !== exchange || publication.routingKey !== routingKey) continue
      if (!returned.content.equals(publication.body)) continue
      if (publication.properties.equals(propertyBytes(returned))) {
        this.#awaited.delete(publication)
        return
      }
      candidates.push(publication)
    }
    for (const candidate of candidates) this.#awaited.delete(candidate)
  }
}
