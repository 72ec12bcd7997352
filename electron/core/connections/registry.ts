import type { ConnectionView } from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { manifests } from '../../../shared/providers/index.ts'
import type { ProviderManifest, Settings } from '../../../shared/providers/manifest.ts'
import type { Documents, Store } from '../../platform/store.ts'
import { type Redactor, splitUrl } from '../redact.ts'
import type { ConnectionsFile, SavedConnection } from './connections-file.ts'
import { checkedSettings, fieldsOf, manifestForUrl, manifestOf } from './fields.ts'
import type { SandboxHost } from './sandbox-host.ts'
import { secretsWithin, withEnvironment } from './secret-fields.ts'
import type { Secrets } from './secrets.ts'

export interface KnownConnection extends ConnectionView {
  /** A `passing` one was named by a URL or follows the environment, and is not remembered. */
  readonly kind: 'saved' | 'sandbox' | 'passing'
  /** Differs whenever an open link may no longer be used. */
  version(): Promise<string>
  /** With the secrets. */
  loadSettings(): Promise<Settings>
}

interface Parts {
  readonly file: ConnectionsFile
  readonly secrets: Secrets
  readonly sandbox: SandboxHost
  readonly redactor: Redactor
  readonly store: Store
}

const NO_AGENTS = { enabled: false, grants: [] }
const PLAIN = { environment: 'development', readOnly: false, journal: true, settings: {}, secretFields: [] } as const

/** Turns whatever a caller names into a connection. */
export class ConnectionRegistry {
  readonly #parts: Parts
  /** When each lifting of read-only mode ends. */
  readonly lifts: Documents<number>

  constructor(parts: Parts) {
    this.#parts = parts
    this.lifts = parts.store.documents('lift')
  }

  all(): KnownConnection[] {
    const { file, sandbox } = this.#parts
    const { connections, sandboxAgents } = file.read()
    const builtIn = sandbox.outlines.map(
      ({ name, provider, schemas }): KnownConnection => ({
        ...PLAIN,
        defaultDestination: Object.keys(schemas)[0],
        id: name,
        name,
        provider,
        kind: 'sandbox',
        builtIn: true,
        agents: sandboxAgents[name] ?? NO_AGENTS,
        version: async () => JSON.stringify(await sandbox.settings(name)),
        loadSettings: async () => checkedSettings(manifestOf(provider), await sandbox.settings(name)),
      }),
    )
    return [...builtIn, ...connections.map((saved) => this.#fromSaved(saved))]
  }

  find(reference: string): KnownConnection {
    const byUrl = manifestForUrl(reference)
    if (byUrl) return this.#passing(byUrl, reference, { url: reference })
    const all = this.all()
    const known = byIdOrName(all, reference)
    if (known) return known
    const ambient = manifests.find((manifest) => manifest.ambient && manifest.id === reference)
    if (ambient) return this.#passing(ambient, reference, {})
    const schemes = manifests.flatMap(({ schemes }) => schemes.slice(0, 1).map((scheme) => `${scheme}://`))
    const names = [...all.map(({ name }) => name), ...manifests.filter((each) => each.ambient).map(({ id }) => id)]
    throw new Failure(
      'not-found',
      `There is no connection "${splitUrl(reference).masked}".`,
      `Use ${names.join(', ')}, or a broker URL (${schemes.join(', ')}).`,
    )
  }

  /** As it stands now: its mode may have changed since it was opened. */
  current(connection: KnownConnection): KnownConnection {
    return connection.kind === 'passing' ? connection : this.find(connection.id)
  }

  /** Settings as a provider gets them. From here on, their secrets are kept out of every error. */
  prepared(manifest: ProviderManifest, settings: Settings): Settings {
    const complete = withEnvironment(manifest, settings)
    for (const secret of secretsWithin(manifest, complete)) this.#parts.redactor.learn(secret)
    return checkedSettings(manifest, complete)
  }

  async storedSecrets(saved: SavedConnection, fields: readonly string[]): Promise<Record<string, string>> {
    const secrets: Record<string, string> = {}
    for (const field of fields) {
      const secret = await this.#parts.secrets.get(saved.id, field)
      if (secret === undefined) {
        throw new Failure(
          'auth',
          `The secret in "${fieldsOf(manifestOf(saved.provider)).get(field)?.label}" of ${saved.name} is not in the keychain.`,
          'Unlock the keychain, or edit the connection and enter it again.',
        )
      }
      secrets[field] = secret
    }
    return secrets
  }

  #fromSaved(saved: SavedConnection): KnownConnection {
    const { revision, ...shown } = saved
    const liftedUntil = saved.readOnly ? this.lifts.get(saved.id) : undefined
    return {
      ...shown,
      kind: 'saved',
      builtIn: false,
      liftedUntil: liftedUntil && liftedUntil > Date.now() ? liftedUntil : undefined,
      defaultDestination: manifests.find(({ id }) => id === saved.provider)?.defaultDestination?.(saved.settings),
      version: async () => String(revision),
      loadSettings: async () =>
        this.prepared(manifestOf(saved.provider), {
          ...saved.settings,
          ...(await this.storedSecrets(saved, saved.secretFields)),
        }),
    }
  }

  #passing(manifest: ProviderManifest, reference: string, settings: Settings): KnownConnection {
    const name = splitUrl(reference).masked
    return {
      ...PLAIN,
      id: name,
      name,
      provider: manifest.id,
      kind: 'passing',
      builtIn: false,
      agents: NO_AGENTS,
      version: async () => reference,
      loadSettings: async () => this.prepared(manifest, settings),
    }
  }
}

export function byIdOrName<T extends ConnectionView>(all: readonly T[], reference: string): T | undefined {
  return all.find(({ id }) => id === reference) ?? all.find(({ name }) => name === reference)
}

export function viewOf({
  kind: _kind,
  version: _version,
  loadSettings: _load,
  ...view
}: KnownConnection): ConnectionView {
  return view
}
