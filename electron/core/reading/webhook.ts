import { createHash } from 'node:crypto'
import type { ParsedInput } from '../../../shared/commands/index.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Webhook } from '../../providers/contract.ts'
import { pause } from '../../support/pause.ts'
import { type Call, UNCANCELLED } from '../call.ts'
import { capability, type Opened } from '../places.ts'
import { allow } from '../policy.ts'
import type { Read } from './read.ts'

/** Below the range that systems hand out to outgoing connections. */
const PORTS = { first: 20_000, count: 10_000 }

export interface Listener {
  readonly webhook: Webhook
  readonly answer: { status: number }
  subscribed: boolean
}

/** The same on every run, so that a subscription or a tunnel outlives a restart. */
export function callbackAddress({ connection }: Opened): { port: number; path: string } {
  const digest = createHash('sha256').update(connection.id).digest()
  return { port: PORTS.first + (digest.readUInt32BE(0) % PORTS.count), path: `/hooks/${digest.toString('hex', 4, 12)}` }
}

export async function setSubscribed(
  call: Call,
  opened: Opened,
  listener: Listener,
  subscribed: boolean,
): Promise<void> {
  allow(call.caller, call.services.connections.current(opened.connection), 'write')
  await (subscribed ? listener.webhook.subscribe(call) : listener.webhook.unsubscribe(call))
  listener.subscribed = subscribed
}

export async function listen(call: Call, read: Read, input: ParsedInput<'webhook.listen'>): Promise<void> {
  const { opened, picker, tally } = read
  const { listeners } = call.services
  if (listeners.has(opened.key)) {
    throw new Failure('invalid-input', `A webhook for ${opened.endpoint.name} is already listening.`, 'Stop it first.')
  }
  const answer = { status: input.status }
  const broken = new AbortController()
  let writing: Promise<unknown> = Promise.resolve()
  const { port, path } = callbackAddress(opened)
  const webhook = await capability(opened, 'webhook').start(
    {
      host: input.host,
      port: input.port ?? port,
      path,
      publicBaseUrl: input.publicBaseUrl,
      answerWith: () => answer.status,
    },
    {
      request(request, message) {
        call.report({ type: 'request', request })
        if (!message || !picker.takes(message)) return
        writing = writing.then(() => read.put([message])).catch((error: unknown) => broken.abort(error))
      },
      subscription: (state) => call.report({ type: 'subscription', state }),
    },
    call,
  )
  const listener: Listener = { webhook, answer, subscribed: false }
  listeners.set(opened.key, listener)
  try {
    call.report({ type: 'listening', url: webhook.url })
    if (input.subscribe) await setSubscribed(call, opened, listener, true)
    await pause(Number.POSITIVE_INFINITY, AbortSignal.any([call.signal, broken.signal]))
    await writing
    broken.signal.throwIfAborted()
  } finally {
    listeners.delete(opened.key)
    try {
      if (listener.subscribed && input.unsubscribeOnStop) await webhook.unsubscribe(UNCANCELLED)
      else if (listener.subscribed) tally.note(`${webhook.url} is still subscribed to ${opened.endpoint.name}.`)
    } finally {
      await webhook.close()
    }
  }
}
