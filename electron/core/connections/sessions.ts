import { randomUUID } from 'node:crypto'
import type { JsonObject } from '../../../shared/model/json.ts'
import { isDead, type Owner, thisProcess } from '../../platform/processes.ts'
import type { Documents, Store } from '../../platform/store.ts'
import type { Connection, Ctx, Provider, ProviderLoaders } from '../../providers/contract.ts'
import { manifestOf } from './fields.ts'
import type { KnownConnection } from './registry.ts'

export interface Session {
  readonly provider: Provider
  readonly link: Connection
}

interface Tracked {
  readonly connectionId: string
  readonly owner: Owner
  readonly resource: JsonObject
}

/** One open link for each connection, made anew when it breaks or its settings change. */
export class Sessions {
  readonly #loaders: ProviderLoaders
  readonly #resources: Documents<Tracked>
  readonly #open = new Map<string, { version: string; session: Promise<Session> }>()
  readonly #closing = new AbortController()

  constructor(loaders: ProviderLoaders, store: Store) {
    this.#loaders = loaders
    this.#resources = store.documents('resource')
  }

  provider(id: string): Promise<Provider> {
    return (this.#loaders[manifestOf(id).id] as ProviderLoaders[string])()
  }

  /** A cancel ends only this caller's wait; others may be waiting for the same link. */
  async get(connection: KnownConnection, { signal }: Ctx): Promise<Session> {
    const version = await connection.version()
    // Two URLs that differ only in their secret have the same id, and may be two accounts.
    const key = connection.kind === 'passing' ? version : connection.id
    const current = this.#open.get(key)
    if (current?.version === version) {
      const session = await untilAborted(current.session, signal)
      if (!session.link.isBroken()) return session
      if (this.#open.get(key) !== current) return this.get(connection, { signal })
    }
    void this.close(key)
    const entry = { version, session: this.#connect(connection) }
    this.#open.set(key, entry)
    entry.session.catch(() => this.#open.get(key) === entry && this.#open.delete(key))
    return untilAborted(entry.session, signal)
  }

  /** The connections on which a process that has died left something behind. */
  withStrandedResources(): Set<string> {
    return new Set(this.#stranded().map(([, { connectionId }]) => connectionId))
  }

  async close(connectionId: string): Promise<void> {
    const entry = this.#open.get(connectionId)
    this.#open.delete(connectionId)
    // A link that never opened, or has broken, has nothing left to close.
    await entry?.session.then(({ link }) => link.close()).catch(() => undefined)
  }

  async closeAll(): Promise<void> {
    this.#closing.abort()
    await Promise.all([...this.#open.keys()].map((id) => this.close(id)))
  }

  async #connect(connection: KnownConnection): Promise<Session> {
    const ctx = { signal: this.#closing.signal }
    const [provider, settings] = await Promise.all([this.provider(connection.provider), connection.loadSettings()])
    const trackResource = (resource: JsonObject): (() => void) => {
      const name = randomUUID()
      this.#resources.set(name, { connectionId: connection.id, owner: thisProcess(), resource })
      return () => this.#resources.delete(name)
    }
    const link = await provider.connect(settings, { trackResource }, ctx)
    for (const [name, { connectionId, resource }] of link.removeResource ? this.#stranded() : []) {
      if (connectionId !== connection.id) continue
      // What cannot be removed now stays on the list for the next time.
      await link.removeResource?.(resource, ctx).then(
        () => this.#resources.delete(name),
        () => undefined,
      )
    }
    return { provider, link }
  }

  #stranded(): [string, Tracked][] {
    return this.#resources.all().filter(([, { owner }]) => isDead(owner))
  }
}

function untilAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted()
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    signal.addEventListener('abort', abort, { once: true })
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}
