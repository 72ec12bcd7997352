import { addAbortSignal } from 'node:stream'
import type { Command } from 'commander'
import { Failure } from '../../../shared/model/errors.ts'
import { NUMERIC_TYPES, type ScalarType, TEXTUAL_TYPES, type TypedHeader } from '../../../shared/model/headers.ts'
import { PROPERTY } from '../../../shared/model/message.ts'
import { checkBodySize } from '../../core/transfer/send.ts'
import { type Pair, pairs, verb } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { say } from '../terminal.ts'

const TYPED_NAME = new RegExp(`^(.+):(${[...NUMERIC_TYPES, ...TEXTUAL_TYPES, 'boolean'].join('|')})$`)

/** The common fields have flags of their own; commander names each option as its field is named. */
const FIELD_FLAGS = {
  [PROPERTY.contentType]: ['--content-type <type>', 'the content type'],
  [PROPERTY.priority]: ['--priority <n>', 'the priority'],
  [PROPERTY.ttlMs]: ['--ttl-ms <milliseconds>', 'how long until it expires'],
  [PROPERTY.delaySeconds]: ['--delay-seconds <seconds>', 'how long until it is delivered'],
  [PROPERTY.deduplicationId]: ['--deduplication-id <id>', 'the FIFO deduplication id'],
  [PROPERTY.subject]: ['--subject <text>', 'the subject'],
  routingKey: ['--routing-key <key>', 'the routing key, when sending to an exchange'],
} as const

type SendOptions = Partial<Record<keyof typeof FIELD_FLAGS | 'key' | 'correlationId' | 'groupId', string>> & {
  readonly header?: readonly Pair[]
  readonly field?: readonly Pair[]
  readonly body: boolean
}

function typedHeader([written, value]: Pair): TypedHeader {
  const [, name = written, type = 'string'] = TYPED_NAME.exec(written) ?? []
  if (type !== 'boolean') return { name, type: type as ScalarType, value }
  if (value === 'true' || value === 'false') return { name, type, value: value === 'true' }
  throw new Failure('invalid-input', `The boolean header ${name} is neither true nor false.`, 'Correct it.')
}

async function readBody(cli: Cli): Promise<string> {
  if (process.stdin.isTTY) say('Type the body, and end it with Ctrl+D.', 'dim')
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of addAbortSignal(cli.signal, process.stdin)) {
    bytes += chunk.length
    checkBodySize(bytes)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks).toString('base64')
}

export function addSend(program: Command, cli: Cli): void {
  const send = verb(
    program,
    'send [destination]',
    'send stdin as one message, byte for byte',
    `printf '{"kind":"ping"}' | queuelens send -c amqp://localhost orders --header env=test --header attempt:int64=3`,
    'queuelens send -c sqs pay.fifo --group-id acct-a < payment.json',
  )
    .option('--header <name=value>', 'a header, a string unless written as NAME:TYPE=VALUE; repeatable', pairs)
    .option('--correlation-id <id>', 'the correlation id')
    .option('--group-id <id>', 'the FIFO message group')
    .option('--key <key>', 'the record or partition key')
  for (const [flag, help] of Object.values(FIELD_FLAGS)) send.option(flag, help)
  send
    .option('--field <name=value>', 'any other field of this broker’s messages; repeatable', pairs)
    .option('--no-body', 'send no body at all, as a tombstone has')
    .action(async (destination: string | undefined, options: SendOptions) => {
      const place = await cli.place(destination)
      const flagged = Object.entries(options).filter(([name]) => name in FIELD_FLAGS) as unknown as Pair[]
      const { key, correlationId, groupId } = options
      const sent = await cli.run('messages.send', {
        ...place,
        key,
        correlationId,
        groupId,
        headers: (options.header ?? []).map(typedHeader),
        fields: Object.fromEntries([...flagged, ...(options.field ?? [])]),
        body: options.body ? await readBody(cli) : null,
        bodyEncoding: 'base64',
      })
      if (sent.note) say(sent.note, 'yellow')
      await cli.print([{ messageId: sent.id }], () => [`Sent${sent.id ? ` ${sent.id}` : ''} to ${place.destination}.`])
    })
}
