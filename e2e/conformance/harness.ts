import { onTestFinished } from 'vitest'
import type { Endpoint, TakeOptions } from '../../electron/providers/contract.ts'
import { providerLoaders } from '../../electron/providers/index.ts'
import type { Message, Start } from '../../shared/model/message.ts'
import type { Settings } from '../../shared/providers/manifest.ts'
import { expectAllOk, outgoing, textOf } from './messages.ts'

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

export const bodiesFrom = async (endpoint: Endpoint, start?: Start) =>
  (await browse(endpoint, Infinity, start)).map(textOf)

export async function sendAll(endpoint: Endpoint, bodies: (string | Uint8Array)[]) {
  const batch = bodies.map((body) => outgoing(body))
  expectAllOk(await endpoint.publish.send(batch, ctx))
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
