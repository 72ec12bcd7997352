import type { TypedHeader } from '../../shared/model/headers.ts'
import type { Settings } from '../../shared/providers/manifest.ts'

/** Members of an endpoint. The suite checks that exactly the declared ones exist. */
export const CAPABILITIES = ['browse', 'tap', 'receive', 'publish', 'purge'] as const

export type Trait =
  | (typeof CAPABILITIES)[number]
  /** The connection lists its destinations. */
  | 'list'
  /** A destination must exist before it is used, unlike an MQTT topic. */
  | 'named'
  /** Messages arrive in the order sent. */
  | 'ordered'
  /** Bodies may be any bytes. */
  | 'binary'
  /** A browse can begin at a position. */
  | 'positioned'
  /** Deliveries and taps belong to a connection, and end with it. */
  | 'linked'
  /** The broker returns a held message by itself. */
  | 'visibility'
  /** The broker's API does not say how many messages are waiting. */
  | 'uncounted'
  /** A released message comes back as if it had never been delivered. */
  | 'unmarked-release'
  /** `create` can give a destination a dead-letter route. */
  | 'dead-letter'

/** A running server, and an independent client of it. */
export interface Fixture {
  /** The port that `settings` reach, so that a proxy can be put in front of it. */
  port: number
  settings(port: number): Settings
  /** Makes a destination, and gives the name that opens it. */
  create(name: string): Promise<string>
  createWithDeadLetters?(name: string): Promise<{ name: string; deadLetters: string }>
  seed(name: string, bodies: Buffer[]): Promise<void>
  /** The bodies that a real consumer gets now. On a feed, those since `create` or the last drain. */
  drain(name: string): Promise<Buffer[]>
  /** How many a real consumer could take now, where messages can be received. */
  ready?(name: string): Promise<number>
  /** Every destination on the server, temporary ones included. */
  names(): Promise<string[]>
  stop(): Promise<void>
}

export interface Target {
  name: string
  provider: string
  server: { name: string; kind: 'real' | 'emulator' | 'mock' }
  traits: Trait[]
  /** One of each type that the protocol carries. */
  headers: TypedHeader[]
  /** Bodies that the protocol has no way to carry, which the suite leaves out. */
  cannotCarry?: RegExp
  start(): Promise<Fixture>
}
