import { expect, onTestFinished } from 'vitest'
import type { Endpoint, ItemResult, TakeOptions } from '../../electron/providers/contract.ts'
import { providerLoaders } from '../../electron/providers/index.ts'
import type { Message, Outgoing, Start } from '../../shared/model/message.ts'
import type { Settings } from '../../shared/providers/manifest.ts'

/** A context that records what a read says, and can be aborted. */
export function readCtx() {
  const controller = new AbortController()
  const notes: string[] = []
  const cuts: string[] = []
  const abort = () => controller.abort()
  return {
    signal: controller.signal,
    abort,
    notes,
    cuts,
    note: (text) => notes.push(text),
    cutShort: (text) => cuts.push(text),
  }
}

export const ctx = readCtx()
export const textOf = (item: { body: Uint8Array | null } | { message: Message }) =>
  Buffer.from(('message' in item ? item.message : item).body).toString()
export const outgoing = (body: string | Uint8Array, extra: Partial<Outgoing> = {}) => ({
  body: Buffer.from(body),
  headers: [],
  properties: [],
  ...extra,
})
export const codesOf = (results: ItemResult[]) => results.map((result) => (result.ok ? 'ok' : result.error.code))
export const expectAllOk = (results: ItemResult[]) => expect(results.filter((result) => !result.ok)).toEqual([])
export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 100 })

/** A connection that closes when the test ends. `tracked` holds the temporary resources on record. */
export async function connect(provider: string, settings: Settings) {
  const tracked = new Set<object>()
  const trackResource = (resource) => {
    tracked.add(resource)
    return () => tracked.delete(resource)
  }
  const connection = await (await providerLoaders[provider]()).connect(settings, { trackResource }, ctx)
  onTestFinished(() => connection.close())
  return { connection, tracked, open: (name: string) => connection.open(name, {}, ctx) }
}

export async function take(endpoint: Endpoint, max: number, options: Partial<TakeOptions> = {}, context = ctx) {
  return (
    await Array.fromAsync(endpoint.receive.take({ max, waitSeconds: 0, streaming: false, ...options }, context))
  ).flat()
}

export async function browse(endpoint: Endpoint, max = Infinity, start: Start = { kind: 'earliest' }, context = ctx) {
  return (await Array.fromAsync(endpoint.browse.from(start, { max, follow: false }, context))).flat()
}

/** Resolves once the tap is listening. `ended` gives the error that it ended with, if any. */
export async function startTap(endpoint: Endpoint) {
  const context = readCtx()
  const messages: Message[] = []
  const listening = Promise.withResolvers<void>()
  const read = async () => {
    for await (const batch of endpoint.tap.listen(context)) {
      listening.resolve()
      if (Array.isArray(batch)) messages.push(...batch)
    }
  }
  const ended = read().catch((error) => {
    listening.reject(error)
    return error
  })
  const stop = () => {
    context.abort()
    return ended
  }
  onTestFinished(stop)
  await listening.promise
  return { messages, ended, stop }
}

export async function testSteps(provider: string, settings: Settings, destination?: string) {
  const steps = await Array.fromAsync((await providerLoaders[provider]()).test(settings, destination, ctx))
  return { steps, failed: steps.filter(({ status }) => status === 'failed') }
}

/** The names of the checks that found something, given the endpoint's own statistics. */
export async function findings(endpoint: Endpoint, evidence = {}) {
  const stats = (await endpoint.stats?.({ thorough: false }, ctx)) ?? {}
  return (await endpoint.diagnose({ messages: [], stats, ...evidence }, ctx)).findings.map(({ check }) => check)
}
