import { listOffsetsV2, metadataV4 } from '@platformatic/kafka'
import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { type Address, addressText } from '../common/broker-url.ts'
import { linkLost } from '../common/network-errors.ts'
import { OnDemand } from '../common/on-demand.ts'
import type { Config } from './config.ts'
import { inPart, Link } from './link.ts'

export type Topic = metadataV4.MetadataResponseTopic

export const EARLIEST = -2
export const LATEST = -1

/** The brokers of one cluster. They close idle sockets, so a request opens a new one where it has to. */
export class Cluster {
  readonly config: Config
  readonly #bootstrap = new OnDemand(() => this.#openBootstrap())
  readonly #shared = new Map<number, OnDemand<Link>>()
  readonly #dedicated = new Set<Link>()
  #addresses = new Map<number, Address>()
  #reachedAt: Address
  #isClosed = false

  constructor(config: Config) {
    this.config = config
    this.#reachedAt = config.address
  }

  get brokerIds(): number[] {
    return [...this.#addresses.keys()]
  }

  /** `null` asks for every topic, and then one that is in trouble does not fail the others. */
  async topics(names: string[] | null): Promise<Topic[]> {
    const allowCreation = false
    const api = names ? metadataV4.api : inPart(metadataV4.api)
    const { brokers, topics } = await (await this.#bootstrap.get()).call([api], names, allowCreation)
    // A lone broker is the one that answered, whatever it advertises, so a forwarded port works.
    const addressOf = ({ host, port }: { host: string; port: number }): Address =>
      brokers.length === 1 ? this.#reachedAt : { host, port, secure: this.#reachedAt.secure }
    this.#addresses = new Map(brokers.map((broker) => [broker.nodeId, addressOf(broker)]))
    return topics
  }

  async topic(name: string): Promise<Topic> {
    const [topic] = await this.topics([name])
    if (!topic) throw new Failure('not-found', 'Kafka has no such topic.', 'Check the name; it is case-sensitive.')
    return { ...topic, partitions: topic.partitions.toSorted((a, b) => a.partitionIndex - b.partitionIndex) }
  }

  broker(id: number): Promise<Link> {
    const link = this.#shared.get(id) ?? new OnDemand(() => this.#openBroker(id))
    this.#shared.set(id, link)
    return link.get()
  }

  /** A broker answers each socket in order, so a fetch that waits needs one of its own. */
  async dedicated(id: number): Promise<Link> {
    for (const link of this.#dedicated) if (link.failure) this.#dedicated.delete(link)
    const link = await this.#openBroker(id)
    this.#dedicated.add(link)
    return link
  }

  /** By topic and partition, the first offset at `time`, or at `EARLIEST` or `LATEST`; -1 where there is none. */
  async offsets(topics: readonly Topic[], time: number, committedOnly: boolean): Promise<Map<string, number[]>> {
    const found = new Map(topics.map(({ name }) => [name, [] as number[]]))
    const wanted = topics.flatMap(({ name, partitions }) => partitions.map((partition) => ({ name, ...partition })))
    await Promise.all(
      [...Map.groupBy(wanted, ({ leaderId }) => leaderId)].map(async ([leader, led]) => {
        const request = [...Map.groupBy(led, ({ name }) => name)].map(([name, partitions]) => ({
          name,
          partitions: partitions.map(({ partitionIndex }) => ({
            partitionIndex,
            currentLeaderEpoch: -1,
            timestamp: BigInt(time),
          })),
        }))
        const answer = await (await this.broker(leader)).call([listOffsetsV2.api], -1, Number(committedOnly), request)
        for (const { name, partitions } of answer.topics) {
          const offsets = found.get(name) ?? []
          for (const { partitionIndex, offset } of partitions) offsets[partitionIndex] = Number(offset)
        }
      }),
    )
    return found
  }

  async offsetsOf(topic: Topic, time: number, committedOnly = this.config.committedOnly): Promise<number[]> {
    return (await this.offsets([topic], time, committedOnly)).get(topic.name) ?? []
  }

  async close(): Promise<void> {
    this.#isClosed = true
    await Promise.all([this.#bootstrap, ...this.#shared.values(), ...this.#dedicated].map((link) => link.close()))
  }

  async #openBootstrap(): Promise<Link> {
    let firstFailure: unknown
    for (const address of [this.config.address, ...this.config.moreAddresses]) {
      try {
        const link = await this.#open(address)
        this.#reachedAt = address
        return link
      } catch (error) {
        if (!isFailure(error, 'unreachable')) throw error
        firstFailure ??= error
      }
    }
    throw firstFailure
  }

  async #openBroker(id: number): Promise<Link> {
    const address = this.#addresses.get(id)
    if (!address) throw new Failure('unreachable', 'A partition has no leader.', 'Check that its brokers are running.')
    return this.#open(address)
  }

  /** Work that outlasts `close` must not leave a socket that nothing would close. */
  async #open(address: Address): Promise<Link> {
    const link = this.#isClosed ? undefined : await Link.open(this.config, address)
    if (link && !this.#isClosed) return link
    await link?.close()
    throw linkLost(addressText(address))
  }
}
