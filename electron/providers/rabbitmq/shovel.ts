import { randomUUID } from 'node:crypto'
import { Failure } from '../../../shared/model/errors.ts'
import { invalid } from '../common/failures.ts'
import type { Broker } from './broker.ts'
import { parseName } from './names.ts'

function unsupported(message: string): Failure {
  return new Failure('unsupported', message, 'Move the messages from here instead.')
}

/** A dynamic shovel that acknowledges on confirm, and removes itself after what the queue holds now. */
export async function startShovel(
  broker: Broker,
  source: string,
  { target, perSecond }: { readonly target?: string; readonly perSecond?: number },
  signal: AbortSignal,
): Promise<string> {
  if (target === undefined) throw unsupported('A shovel has one target, and cannot return each message to its origin.')
  if (perSecond !== undefined) throw unsupported('A shovel has no rate limit.')
  const { kind, name: queue } = parseName(target)
  if (kind === 'exchange') throw unsupported('A shovel drops the messages that an exchange cannot route.')
  if (queue === source) throw invalid('The source and the target are the same queue.', 'Choose another target.')
  if ((await broker.management.queue(source, signal)).auto_delete)
    throw unsupported('This queue would be deleted when the shovel leaves it.')
  // A shovel would create a misspelt target.
  await broker.link.ask((channel) => channel.checkQueue(queue))

  const name = `queuelens-move-${randomUUID()}`
  // With no host, the shovel connects inside the broker, so no password is stored in it.
  const uri = `amqp:///${encodeURIComponent(broker.config.vhost)}`
  const definition = {
    'src-uri': uri,
    'src-queue': source,
    'src-delete-after': 'queue-length',
    'dest-uri': uri,
    'dest-queue': queue,
    'ack-mode': 'on-confirm',
  }
  await broker.management.createShovel(name, definition, signal).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error
    throw new Failure(
      error.code,
      error.message,
      'It needs the rabbitmq_shovel plugin, and a user with the policymaker tag.',
    )
  })
  return `Shovel ${name} is moving the messages now in ${source} to ${queue}, with confirms, and then removes itself. It keeps CC headers, which route extra copies.`
}
