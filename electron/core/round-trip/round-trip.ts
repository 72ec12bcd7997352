import { randomUUID } from 'node:crypto'
import type { ParsedInput } from '../../../shared/commands/index.ts'
import { Failure, toProblem } from '../../../shared/model/errors.ts'
import type { TestStep } from '../../../shared/model/findings.ts'
import type { Message } from '../../../shared/model/message.ts'
import { asBuffer } from '../../support/bytes.ts'
import { type Call, confirm } from '../call.ts'
import { capability, type Opened, openPlace, placeLabel, statsIfAny } from '../places.ts'
import type { Trip } from './trip.ts'
import { viaFeed } from './via-feed.ts'
import { viaQueue } from './via-queue.ts'
import { viaWebhook } from './via-webhook.ts'

/** Proves each path with one marked message, and never acknowledges any other. */
export async function roundTrip(input: ParsedInput<'connections.roundTrip'>, call: Call): Promise<TestStep[]> {
  if (call.services.connections.find(input.connection).environment === 'production') {
    throw new Failure(
      'read-only',
      'A round trip sends a message, so it never runs on production.',
      'Use a development or staging connection.',
    )
  }
  const opened = await openPlace(call, input)
  const { receive, webhook } = opened.endpoint
  capability(opened, 'publish')
  await askFirst(call, opened)

  const steps: TestStep[] = []
  const add = (step: TestStep): void => {
    steps.push(call.services.redactor.value(step))
    call.report({ type: 'step', step })
  }
  const marker = `queuelens-round-trip-${randomUUID()}`
  const trip: Trip = {
    call,
    opened,
    isMarked: ({ body }) => body !== null && asBuffer(body).includes(marker),
    publish: () => publishMarked(call, opened, marker),
    skip: (name, detail) => add({ name, status: 'not-tested', detail }),
    async step(name, work) {
      try {
        add({ name, status: 'passed', detail: await work() })
        return true
      } catch (error) {
        const { message, hint } = toProblem(error)
        add({ name, status: 'failed', detail: message, hint })
        return false
      }
    },
  }
  await (receive ? viaQueue(trip) : viaFeed(trip))
  if (webhook) await viaWebhook(trip, input)
  return steps
}

async function askFirst(call: Call, opened: Opened): Promise<void> {
  const { depth, inFlight = 0, consumers } = await statsIfAny(call, opened)
  const { receive, tap } = opened.endpoint
  const others = (depth ?? 0) + inFlight
  const points = [
    others > 0 && `It holds messages${receive ? ', which will be received and released on the way to ours' : ''}.`,
    consumers ? 'It has consumers, which may get the test message.' : false,
    depth === undefined &&
      consumers === undefined &&
      'Whether it has messages or consumers is not known; they may get the test message.',
  ].filter((point) => typeof point === 'string')
  if (points.length > 0)
    confirm(call, `Send a test message through ${placeLabel(opened)}?`, [
      ...points,
      ...(tap?.creates && !receive ? [tap.creates] : []),
    ])
  if (receive && (others > 0 || depth === undefined)) await call.services.risks.check(call, opened)
}

async function publishMarked(call: Call, opened: Opened, marker: string): Promise<string> {
  const publish = capability(opened, 'publish')
  const message: Message = {
    body: Buffer.from(JSON.stringify({ test: marker })),
    // A group of its own, so that nothing blocks it and it blocks nothing.
    groupId: opened.endpoint.orderedGroups ? marker : undefined,
    headers: [],
    properties: [],
    native: {},
  }
  const copy = publish.adapt(message, 'file')
  const [result] = copy.ok ? await publish.send([copy.outgoing], call) : [copy]
  if (result && !result.ok) throw Failure.from(result.error)
  return publish.unconfirmed ?? `The broker confirmed ${marker}.`
}
