import { OnDemand } from '../common/on-demand.ts'
import type { Config } from './config.ts'
import { Link } from './link.ts'
import { Management } from './management.ts'
import { Publisher } from './publisher.ts'

/** All that one connection has open on a broker. */
export class Broker {
  readonly config: Config
  readonly link: Link
  readonly management: Management
  /** For queues of unknown type, since a get on a stream ends its whole connection. */
  readonly cautiousLink: OnDemand<Link>
  /** What must be given back before the connection closes. */
  readonly holders = new Set<{ returnAll(): Promise<void> }>()
  /** A resource alarm blocks a publishing connection, and would block the acknowledgements that relieve it. */
  readonly #publishingLink: OnDemand<Link>
  readonly #publishers = new Map<string, OnDemand<Publisher>>()
  readonly #closing = new AbortController()

  constructor(config: Config, link: Link) {
    this.config = config
    this.link = link
    this.management = new Management(config)
    this.cautiousLink = new OnDemand(() => Link.open(config, 'receiving', this.#closing.signal))
    this.#publishingLink = new OnDemand(() => Link.open(config, 'sending', this.#closing.signal))
  }

  /** A channel for each destination, so that a refusal at one fails no other's messages. */
  publisher(destination: string): Promise<Publisher> {
    const publisher =
      this.#publishers.get(destination) ?? new OnDemand(async () => Publisher.open(await this.#publishingLink.get()))
    this.#publishers.set(destination, publisher)
    return publisher.get()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await Promise.all([...this.holders].map((holder) => holder.returnAll()))
    await Promise.all([this.link.close(), this.cautiousLink.close(), this.#publishingLink.close()])
  }
}
