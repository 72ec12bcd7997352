import { Failure } from '../../../shared/model/errors.ts'
import { stringHeader, type TypedHeader } from '../../../shared/model/headers.ts'
import type { Message, Outgoing } from '../../../shared/model/message.ts'
import { redisManifest } from '../../../shared/providers/redis.ts'
import { asBuffer } from '../../support/bytes.ts'
import { adaptWith, carriedParts } from '../common/adapt.ts'
import { invalid } from '../common/failures.ts'
import { flattenHeaders, headerBytes } from '../common/flat-headers.ts'
import { sent } from '../common/redis/sent.ts'
import type { Stream } from '../common/redis/stream.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { Publish } from '../contract.ts'

function fieldsOf(outgoing: Outgoing, defaultBodyField: string): (string | Buffer)[] {
  const given = readSendFields(outgoing, redisManifest)
  const pairs = outgoing.headers.map((header) => [header.name, headerBytes(header)])
  if (outgoing.body)
    pairs.splice(Number(given.get('bodyIndex') ?? 0), 0, [
      given.get('bodyField') ?? defaultBodyField,
      asBuffer(outgoing.body),
    ])
  if (pairs.length === 0) throw invalid('A stream entry needs at least one field.', 'Give it a body or a header.')
  return pairs.flat()
}

/** Keeps the body under its own name, and in its own place among the fields. */
function bodyPlace({ native: { bodyField, bodyIndex } }: Message): TypedHeader[] {
  return typeof bodyField === 'string'
    ? [stringHeader('bodyField', bodyField), { name: 'bodyIndex', type: 'uint32', value: String(bodyIndex) }]
    : []
}

export function streamPublish({ link, key, bodyFields: [bodyField = ''] }: Stream): Publish {
  const add = async (outgoing: Outgoing): Promise<string> => {
    const id = await link.call<Buffer | null>('XADD', key, 'NOMKSTREAM', '*', ...fieldsOf(outgoing, bodyField))
    if (id) return id.toString()
    throw new Failure('not-found', `The stream "${key}" has been deleted.`, 'Create it again, or choose another.')
  }
  return {
    adapt: (message, sourceProvider) =>
      adaptWith(message, (losses) => {
        const { properties } = carriedParts(message, redisManifest, losses)
        const place = sourceProvider === redisManifest.id ? bodyPlace(message) : []
        const outgoing = {
          body: message.body,
          headers: flattenHeaders(message.headers, losses, ['binary']),
          properties: [...properties, ...place],
        }
        fieldsOf(outgoing, bodyField)
        return outgoing
      }),
    send: (batch) => Promise.all(batch.map((outgoing) => sent(link, () => add(outgoing)))),
  }
}
