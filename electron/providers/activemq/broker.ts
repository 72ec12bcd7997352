import { OnDemand } from '../common/on-demand.ts'
import type { Config } from './config.ts'
import { Link } from './link.ts'

/** All the STOMP connections that one connection has open on a broker. */
export class Broker {
  readonly config: Config
  readonly #links = new Set<Link>()
  readonly #senders = new Map<string, OnDemand<Link>>()
  readonly #closing = new AbortController()

  constructor(config: Config) {
    this.config = config
  }

  async link(signal: AbortSignal): Promise<Link> {
    const link = await Link.open(this.config, AbortSignal.any([signal, this.#closing.signal]))
    this.#links.add(link)
    link.life.onEnd(() => this.#links.delete(link))
    if (this.#closing.signal.aborted) await link.close()
    return link
  }

  /** One for each destination, so that a refusal at one fails no other's messages. */
  sender(destination: string): Promise<Link> {
    const sender = this.#senders.get(destination) ?? new OnDemand(() => this.link(this.#closing.signal))
    this.#senders.set(destination, sender)
    return sender.get()
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await Promise.all([...this.#links].map((link) => link.close()))
  }
}
