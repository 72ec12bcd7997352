import { onTestFinished } from 'vitest'
import { createCore } from '../../electron/core/index.ts'
import { uniqueName } from '../support/names.ts'
import { testFolder } from '../support/test-folder.ts'

/** Stands in for the keychain where a test is about something else; the CLI's tests use the real one. */
export function memoryKeychain({ available = true } = {}) {
  const entries = new Map<string, string>()
  return {
    entries,
    available: async () => available,
    get: async (account) => entries.get(account),
    set: async (account, secret) => void entries.set(account, secret),
    delete: async (account) => void entries.delete(account),
  }
}

/** The real core in this process, with one client. `run` throws a failure, and `fails` returns it. */
export function openCore({ home = testFolder(), keychain = memoryKeychain(), surface = 'window', ...rest } = {}) {
  // The built one: Node strips types with WebAssembly, which now and then crashes a process that ends worker threads.
  const workerUrl = new URL('../../dist/capture-worker.js', import.meta.url)
  const core = createCore({ home, keychain, workerUrl, ...rest })
  onTestFinished(() => core.close())
  const client = core.client({ surface })
  const run = async (name, input = {}, options = {}) => {
    const result = await client.run(name, input, options)
    if (!result.ok) throw Object.assign(new Error(`${name}: ${result.error.message}`), result.error)
    return result.value
  }
  const fails = async (name, input = {}, options = {}) => {
    const result = await client.run(name, input, options)
    if (result.ok) throw new Error(`${name} should have failed, but gave ${JSON.stringify(result.value)}`)
    return result.error
  }
  return {
    core,
    client,
    home,
    keychain,
    run,
    fails,
    save: async (provider, settings, extra = {}) =>
      (await run('connections.save', { name: uniqueName(provider), provider, settings, ...extra })).id,
    /** Reads into a new capture, and gives it with its rows. */
    async capture(name, place, input = {}, options = {}) {
      const { capture } = await run('captures.open', place)
      const result = await run(name, { ...place, ...input, capture }, options)
      const rows = async () => (await run('captures.rows', { capture, offset: 0, count: 1_000 })).rows
      return { capture, result, rows, leases: result.leases?.map(({ id }) => id) }
    },
  }
}

export const RISK = { consent: { risk: true } }
export const YES = { consent: { confirmed: true } }

/** A provider on which every name opens this endpoint, for what no broker under test will do. */
export function mockEndpoint(endpoint) {
  const link = { open: async (name) => ({ ...endpoint, name }), isBroken: () => false, close: async () => undefined }
  return async () => ({ connect: async () => link })
}
