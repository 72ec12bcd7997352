import type { CoreEvent } from '../../shared/commands/events.ts'
import type { Keychain } from '../platform/keychain.ts'
import { Store } from '../platform/store.ts'
import type { ProviderLoaders } from '../providers/contract.ts'
import { Captures } from './captures/captures.ts'
import { ConnectionsFile } from './connections/connections-file.ts'
import { ConnectionRegistry } from './connections/registry.ts'
import { SandboxHost, type SandboxSource } from './connections/sandbox-host.ts'
import { Secrets } from './connections/secrets.ts'
import { Sessions } from './connections/sessions.ts'
import { PreferenceStore } from './destinations/preferences.ts'
import { Journal } from './history/journal.ts'
import { Marks } from './history/marks.ts'
import { Leases } from './leases/leases.ts'
import { RiskLedger } from './reading/risk.ts'
import type { Listener } from './reading/webhook.ts'
import { Redactor } from './redact.ts'

export interface Surroundings {
  readonly home: string
  readonly keychain: Keychain
  readonly providers: ProviderLoaders
  readonly sandbox: SandboxSource
  readonly workerUrl: URL
}

/** The state that all callers in one process share. */
export interface Services {
  readonly home: string
  readonly keychain: Keychain
  readonly store: Store
  readonly redactor: Redactor
  readonly secrets: Secrets
  readonly sandbox: SandboxHost
  readonly connectionsFile: ConnectionsFile
  readonly connections: ConnectionRegistry
  readonly sessions: Sessions
  readonly preferences: PreferenceStore
  readonly captures: Captures
  readonly leases: Leases
  readonly risks: RiskLedger
  readonly journal: Journal
  readonly marks: Marks
  /** Running webhooks, by place. */
  readonly listeners: Map<string, Listener>
  /** Places that the user agreed to open although that may create them. */
  readonly agreedNames: Set<string>
  broadcast(event: CoreEvent): void
}

export function createServices(surroundings: Surroundings, broadcast: Services['broadcast']): Services {
  const { home, keychain } = surroundings
  const store = new Store(home)
  const redactor = new Redactor()
  const secrets = new Secrets(keychain)
  const sandbox = new SandboxHost(surroundings.sandbox, store)
  const connectionsFile = new ConnectionsFile(home, store)
  const captures = new Captures(surroundings.workerUrl)
  return {
    home,
    keychain,
    store,
    redactor,
    secrets,
    sandbox,
    connectionsFile,
    captures,
    broadcast,
    connections: new ConnectionRegistry({ file: connectionsFile, secrets, sandbox, redactor, store }),
    sessions: new Sessions(surroundings.providers, store),
    preferences: new PreferenceStore(store, sandbox),
    leases: new Leases((capture) => captures.touch(capture)),
    risks: new RiskLedger(store),
    journal: new Journal(store, keychain),
    marks: new Marks(store),
    listeners: new Map(),
    agreedNames: new Set(),
  }
}
