import type { Destination, DestinationDetails, DestinationKind, Risk, Stats } from '../../shared/model/destination.ts'
import type { Problem } from '../../shared/model/errors.ts'
import type { CheckResults, TestStep } from '../../shared/model/findings.ts'
import type { Json, JsonObject } from '../../shared/model/json.ts'
import type { Gap, Message, Outgoing, Start } from '../../shared/model/message.ts'
import type { SubscriptionState, WebhookRequest } from '../../shared/model/webhook.ts'
import type { SendField, Settings } from '../../shared/providers/manifest.ts'

// A capability is a member that exists. Every method fails with a `Failure` that names the cause and the next step.

export interface Ctx {
  /** Abort wakes a blocked read, which then ends without an error. */
  readonly signal: AbortSignal
}

export interface ReadCtx extends Ctx {
  /** Tells the user something about this read, such as why a FIFO batch is short. */
  note(text: string): void
  /** Says that the broker held back messages which the read should have seen: "400 of 450". */
  cutShort(reason: string): void
}

export type ProviderLoaders = Readonly<Record<string, () => Promise<Provider>>>

export interface Provider {
  /** `settings` has passed the manifest's schema, and includes the secrets. */
  connect(settings: Settings, host: ProviderHost, ctx: Ctx): Promise<Connection>
  /**
   * DNS, TCP, TLS, sign-in, virtual host or region, destination, permissions. Changes nothing and never throws.
   * `destination` is the one that the user named, or else the settings' default.
   */
  test(settings: Settings, destination: string | undefined, ctx: Ctx): AsyncIterable<TestStep>
  readonly shapes?: readonly Shape[]
}

export interface ProviderHost {
  /** Records a broker resource before it is created, so a crash cannot strand it. Call the result once it is removed. */
  trackResource(resource: JsonObject): () => void
}

export interface Connection {
  /** Complete, however many pages that takes. Absent, or failing with `forbidden`, means opening by name. */
  list?(ctx: Ctx): Promise<Destination[]>
  /** Receives nothing and creates nothing. Fails with `not-found` for an unknown name, unless `create` is set. */
  open(name: string, options: OpenOptions, ctx: Ctx): Promise<Endpoint>
  /** Removes what `trackResource` recorded for a process that has died. */
  removeResource?(resource: JsonObject, ctx: Ctx): Promise<void>
  /** True once the link to the broker is gone for good; the core then connects anew. Providers never reconnect. */
  isBroken(): boolean
  /** Returns whatever is still held, where closing does that, and leaves no socket or timer behind. */
  close(): Promise<void>
}

export interface OpenOptions {
  /** The user agreed to open a name even though that may create it. Without it, fail with a `confirm` question. */
  readonly create?: boolean
}

/** Holds no resource of its own: reads clean up when they end, and the connection owns the rest. */
export interface Endpoint {
  /** The canonical name, as `list` gives it. */
  readonly name: string
  readonly kind: DestinationKind
  /** Messages of one group are delivered in order, and a held one blocks those behind it (FIFO). */
  readonly orderedGroups?: boolean
  /** For one that cannot be sent to: the destination through which messages reach it. */
  readonly fedBy?: string
  readonly browse?: Browse
  readonly tap?: Tap
  readonly receive?: Receive
  readonly publish?: Publish
  readonly webhook?: WebhookSource
  readonly actions?: readonly Action[]
  /** `thorough` allows slow or billed sources, such as CloudWatch for the oldest message's age. */
  stats?(options: { readonly thorough: boolean }, ctx: Ctx): Promise<Stats>
  describe?(ctx: Ctx): Promise<DestinationDetails>
  purge?(ctx: Ctx): Promise<void>
  /** The destinations that dead-letter into this one, for messages that do not name their origin. */
  deadLetterSources?(ctx: Ctx): Promise<string[]>
  /** Hands a whole-queue move to the broker's own engine, and says what was started. No target means each origin. */
  handOver?(options: { readonly target?: string; readonly perSecond?: number }, ctx: Ctx): Promise<string>
  /** This broker's own reasons for a stuck or repeated message. Receives nothing. */
  diagnose?(evidence: Evidence, ctx: Ctx): Promise<CheckResults>
}

/** Reads without changing anything. */
export interface Browse {
  /** Whether `start` and `follow` mean anything: true for a log, false for a queue's browser. */
  readonly positioned: boolean
  /** Ends at `max`, or at the end as it stood when the read began unless `follow` is set. Reads no faster than pulled. */
  from(start: Start, options: BrowseOptions, ctx: ReadCtx): AsyncIterable<Message[]>
}

export interface BrowseOptions {
  /** May be Infinity. */
  readonly max: number
  readonly follow: boolean
  /** Called once a read knows where it begins, with `after` positions from which a reconnect misses nothing. */
  readonly onAnchored?: (positions: Readonly<Record<string, string>>) => void
  /** Called when the broker names later positions while nothing arrives. They replace those known so far. */
  readonly onAdvanced?: (positions: Readonly<Record<string, string>>) => void
}

/** Live copies; real consumers lose nothing. */
export interface Tap {
  /** What listening creates or does on the broker, named to the user first. Absent when it leaves no trace. */
  readonly creates?: string
  /** Yields an empty batch once it is listening. A dropped link fails with `unreachable`. */
  listen(ctx: ReadCtx, after?: string): AsyncIterable<Message[] | Gap>
  /** It can go on `after` the position of a message that it gave earlier, though it cannot be browsed. */
  readonly resumes?: boolean
}

export type Outcome = 'ack' | 'release' | 'dead-letter'

export interface Receive {
  /** One line on what taking a message and returning it costs here. */
  readonly cost: string
  /** With `batch`, releasing one delivery frees every unsettled one of the same `take`. */
  readonly releaseScope: 'message' | 'batch'
  /** Absent where the broker has no timeout of its own; the core then keeps a hold timer. */
  readonly visibility?: { readonly defaultSeconds: number; readonly maxSeconds: number }
  /** Read afresh. Empty only when it is known that returning a message cannot lose it. */
  risks(ctx: Ctx): Promise<Risk[]>
  /** The queue that dead-lettering is known to reach. */
  deadLetterRoute?(ctx: Ctx): Promise<string | undefined>
  /**
   * Takes at most `max` messages and ends when no more are available. Every message taken from the broker is
   * yielded, also after an abort; deliveries stay valid after the iteration ends, until they are settled.
   */
  take(options: TakeOptions, ctx: ReadCtx): AsyncIterable<Delivery[]>
  /** One result per delivery, in order. Resolves once the broker has the outcome. A lost answer is `timeout`. */
  settle(deliveries: readonly Delivery[], outcome: Outcome, ctx: Ctx): Promise<ItemResult[]>
  /** Hides each for `seconds` from now, and updates its `expiresAt`. */
  extend?(deliveries: readonly Delivery[], seconds: number, ctx: Ctx): Promise<ItemResult[]>
}

export interface TakeOptions {
  /** May be Infinity. */
  readonly max: number
  /** How long to wait for a first message on an empty destination. */
  readonly waitSeconds: number
  readonly visibilitySeconds?: number
  /** The caller settles as it goes, so a prefetch window may apply. Otherwise all `max` must be held at once. */
  readonly streaming: boolean
}

/** Never leaves the core. */
export interface Delivery {
  readonly message: Message
  readonly handle: { readonly kind: string; readonly value: string }
  expiresAt?: number
  /** Why it can no longer be settled, once its channel or link has closed. */
  lost(): string | undefined
}

export type ItemResult = { readonly ok: true; readonly id?: string } | { readonly ok: false; readonly error: Problem }

export interface Publish {
  /** Set where the protocol has no confirm, saying so. Nothing is moved to such a target; copies are allowed. */
  readonly unconfirmed?: string
  /** Subscribers get the body wrapped in an envelope of this layer name, so a replay sends the inner message. */
  readonly wrapsIn?: string
  /**
   * Turns a message from any provider into what this destination can carry, without altering the body. Pure and quick.
   * The copy is never swallowed as a duplicate and is routed nowhere else.
   */
  adapt(message: Message, sourceProvider: string): Adapted
  /** One result per message, in order, once the broker has confirmed it. Order within a group is kept. */
  send(batch: readonly Outgoing[], ctx: Ctx): Promise<ItemResult[]>
}

export type Adapted =
  /** Each loss is a sentence naming something dropped or changed, worded alike for alike messages. */
  | {
      readonly ok: true
      readonly outgoing: Outgoing
      readonly losses: readonly string[]
      /** The broker's own bookkeeping that the copy goes without. It is said, but needs no yes. */
      readonly note?: string
    }
  | { readonly ok: false; readonly error: Problem }

/** Something a user may do to a browsed message: retry a job, claim an entry. */
export interface Action {
  readonly name: string
  readonly label: string
  readonly effect: 'write' | 'destroy'
  readonly fields: readonly SendField[]
  run(message: Message, values: Readonly<Record<string, string>>, ctx: Ctx): Promise<void>
}

export interface Evidence {
  /** Messages already seen, with our own receives taken out of `deliveries` and `redelivered`. */
  readonly messages: readonly Message[]
  /** With the messages that we hold taken out of `inFlight`. */
  readonly stats: Stats
  /** How long the user's handler takes over one message. */
  readonly processingSeconds?: number
  /** A routing key that the producer uses, to check where it leads. */
  readonly routingKey?: string
}

/** The same messages as another trigger hands them over. */
export interface Shape {
  readonly id: string
  readonly label: string
  /** The path to the body in the result, and how a handler gets its bytes from there. */
  readonly body: { readonly path: string; readonly encoding: 'text' | 'base64' }
  /** Whether one event carries several messages. */
  readonly batches: boolean
  build(items: readonly ShapeItem[], options: { readonly destination: string; readonly partName: string }): Json
}

export interface ShapeItem {
  readonly message: Message
  /** Already masked, unless the user included handles. */
  readonly handle: string
}

export interface WebhookSource {
  start(options: WebhookOptions, events: WebhookEvents, ctx: Ctx): Promise<Webhook>
}

export interface WebhookOptions {
  readonly host: string
  readonly port: number
  /** Begins with a slash, and is the same for a connection on every run. */
  readonly path: string
  readonly publicBaseUrl?: string
  /** The status that an accepted notification is answered with, read on each request. */
  answerWith(): number
}

export interface WebhookEvents {
  request(request: WebhookRequest, message?: Message): void
  subscription(state: SubscriptionState): void
}

export interface Webhook {
  readonly url: string
  subscribe(ctx: Ctx): Promise<void>
  unsubscribe(ctx: Ctx): Promise<void>
  close(): Promise<void>
}
