import { once } from 'node:events'
import { connect } from 'node:net'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { isDead, type Owner, thisProcess } from '../../platform/processes.ts'
import type { Documents, Store } from '../../platform/store.ts'
import type { SandboxConnection } from '../../sandbox/index.ts'

interface RunningSandbox {
  readonly endpoint: string
  stop(): Promise<void>
}

export interface SandboxSource {
  start(options: { port?: number }): Promise<RunningSandbox>
  connections(endpoint: string): readonly SandboxConnection[]
}

/** Finds the sandbox that another process shares, or else starts one. */
export class SandboxHost {
  readonly #source: SandboxSource
  readonly #shared: Documents<{ endpoint: string; owner: Owner }>
  #own: Promise<RunningSandbox> | undefined
  /** Set by hosts that live long enough for others to rely on them. */
  shares = false

  constructor(source: SandboxSource, store: Store) {
    this.#source = source
    this.#shared = store.documents('sandbox')
  }

  /** Names and schemas, without starting anything. */
  get outlines(): readonly SandboxConnection[] {
    return this.#source.connections('http://127.0.0.1:1')
  }

  async settings(name: string): Promise<Settings> {
    const endpoint = (this.#own ? undefined : await this.#findShared()) ?? (await this.start())
    return (this.#source.connections(endpoint).find((each) => each.name === name) as SandboxConnection).settings
  }

  async start(port?: number): Promise<string> {
    this.#own ??= this.#source.start({ port }).then(
      (sandbox) => {
        if (this.shares) this.#announce(sandbox.endpoint)
        return sandbox
      },
      (error: unknown) => {
        this.#own = undefined
        throw error
      },
    )
    return (await this.#own).endpoint
  }

  async stop(): Promise<void> {
    const sandbox = await this.#own?.catch(() => undefined)
    if (sandbox && this.shares) this.#shared.delete(String(process.pid))
    await sandbox?.stop()
  }

  /** A crashed owner can look alive: its pid was given out again, or this machine's name has changed. */
  async #findShared(): Promise<string | undefined> {
    for (const [, { endpoint, owner }] of this.#shared.all()) {
      if (!isDead(owner) && (await isListening(endpoint))) return endpoint
    }
    return undefined
  }

  #announce(endpoint: string): void {
    for (const [name, { owner }] of this.#shared.all()) if (isDead(owner)) this.#shared.delete(name)
    this.#shared.set(String(process.pid), { endpoint, owner: thisProcess() })
  }
}

async function isListening(endpoint: string): Promise<boolean> {
  const { hostname, port } = new URL(endpoint)
  const socket = connect(Number(port), hostname)
  const isOpen = await once(socket, 'connect').then(
    () => true,
    () => false,
  )
  socket.destroy()
  return isOpen
}
