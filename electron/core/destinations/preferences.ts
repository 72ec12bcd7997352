import type { Preferences } from '../../../shared/commands/destinations.ts'
import type { DestinationKind } from '../../../shared/model/destination.ts'
import type { Documents, Store } from '../../platform/store.ts'
import type { SandboxHost } from '../connections/sandbox-host.ts'

/** Null takes away what the sandbox ships with. */
type Changes = { readonly [Name in keyof Preferences]?: Preferences[Name] | null }

interface Remembered {
  readonly kind?: DestinationKind
  readonly preferences: Changes
}

export function placeKey(connectionId: string, destination: string): string {
  return JSON.stringify([connectionId, destination])
}

/** What the user has set for each destination, and which ones they have opened. */
export class PreferenceStore {
  readonly #documents: Documents<Remembered>
  readonly #sandbox: SandboxHost

  constructor(store: Store, sandbox: SandboxHost) {
    this.#documents = store.documents('destination')
    this.#sandbox = sandbox
  }

  get(connectionId: string, destination: string): Preferences {
    const schema = this.#sandbox.outlines.find(({ name }) => name === connectionId)?.schemas[destination]
    const merged = { schema, ...this.#documents.get(placeKey(connectionId, destination))?.preferences }
    return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null && value !== undefined))
  }

  change(connectionId: string, destination: string, changes: Changes, kind?: DestinationKind): void {
    const key = placeKey(connectionId, destination)
    const before = this.#documents.get(key)
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined))
    this.#documents.set(key, { kind: kind ?? before?.kind, preferences: { ...before?.preferences, ...given } })
  }

  remembered(connectionId: string): { name: string; kind?: DestinationKind; starred: boolean }[] {
    return this.#documents.all().flatMap(([key, { kind, preferences }]) => {
      const [id, name]: [string, string] = JSON.parse(key)
      return id === connectionId ? [{ name, kind, starred: preferences.starred === true }] : []
    })
  }
}
