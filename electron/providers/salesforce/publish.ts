import { randomUUID } from 'node:crypto'
import type avro from 'avsc'
import { errorText } from '../../../shared/model/errors.ts'
import { headerText } from '../../../shared/model/headers.ts'
import type { Outgoing } from '../../../shared/model/message.ts'
import { salesforceManifest } from '../../../shared/providers/salesforce.ts'
import { asBuffer } from '../../support/bytes.ts'
import { parseExactJson } from '../../support/exact-json.ts'
import { adaptWith, carriedParts, requireBody } from '../common/adapt.ts'
import { invalid, outcomeUnknown } from '../common/failures.ts'
import { flattenHeaders, headerBytes } from '../common/flat-headers.ts'
import { eachAccepted, failed, inHalves, unconfirmed } from '../common/results.ts'
import { readSendFields } from '../common/send-fields.ts'
import type { ItemResult, Publish } from '../contract.ts'
import { fieldsOf } from './change-header.ts'
import { replayIdText } from './message.ts'
import type { Org } from './org.ts'
import type { ProducerEvent, PublishResponse } from './protocol.ts'

const BATCH_EVENTS = 200
const BATCH_BYTES = 3 * 1024 * 1024

function encodeJson(body: Buffer, schema: avro.Type): Buffer {
  try {
    const fields = parseExactJson(body.toString()) as object
    // Avro would leave a misspelt field out without a word.
    const unknown = Object.keys(fields).find((key) => !fieldsOf(schema).some(({ name }) => name === key))
    if (unknown) throw new Error(`it has no field ${unknown}`)
    return schema.toBuffer(fields)
  } catch (error) {
    throw invalid(
      `The body does not fit the topic's schema: ${errorText(error)}`,
      'Give every required field, CreatedDate and CreatedById too.',
    )
  }
}

function toEvent(outgoing: Outgoing, currentId: string, schemas: ReadonlyMap<string, avro.Type>): ProducerEvent {
  const schemaId = readSendFields(outgoing, salesforceManifest).get('schemaId') ?? currentId
  const body = asBuffer(requireBody(outgoing.body, salesforceManifest))
  const schema = isJson(outgoing) ? schemas.get(schemaId) : undefined
  const headers = outgoing.headers.map((header) => ({ key: header.name, value: headerBytes(header) }))
  return { id: randomUUID(), schemaId, payload: schema ? encodeJson(body, schema) : body, headers }
}

function isJson({ properties }: Outgoing): boolean {
  return headerText(properties, 'format') === 'json'
}

async function publish(org: Org, topicName: string, events: readonly ProducerEvent[]): Promise<ItemResult[]> {
  const bytes = events.reduce((sum, { payload }) => sum + payload.length, 0)
  if (events.length > BATCH_EVENTS || (events.length > 1 && bytes > BATCH_BYTES)) {
    return inHalves(events, (half) => publish(org, topicName, half))
  }
  try {
    const { results } = await org.call<PublishResponse>('Publish', { topicName, events })
    return events.map((_, index) => {
      const result = results[index]
      if (!result) return failed(outcomeUnknown('The answer left this event out.'))
      if (!result.error) return { ok: true, id: replayIdText(result.replayId) }
      return failed(
        invalid(`Salesforce refused the event: ${result.error.msg}`, 'If the body is JSON, set its format to json.'),
      )
    })
  } catch (error) {
    return events.map(() => unconfirmed(error))
  }
}

async function send(
  org: Org,
  topicName: string,
  batch: readonly Outgoing[],
  signal: AbortSignal,
): Promise<ItemResult[]> {
  const { schemaId: currentId } = await org.topic(topicName, signal)
  const schemas = new Map<string, avro.Type>()
  for (const { properties } of batch.filter(isJson)) {
    const schemaId = headerText(properties, 'schemaId') ?? currentId
    schemas.set(schemaId, await org.schema(schemaId, signal))
  }
  return eachAccepted(
    batch,
    (outgoing) => toEvent(outgoing, currentId, schemas),
    (events) => publish(org, topicName, events),
  )
}

export function topicPublish(org: Org, topicName: string): Publish {
  return {
    adapt: (message) =>
      adaptWith(message, (losses) => ({
        body: requireBody(message.body, salesforceManifest),
        headers: flattenHeaders(message.headers, losses, ['binary']),
        ...carriedParts(message, salesforceManifest, losses),
      })),
    send: (batch, { signal }) =>
      send(org, topicName, batch, signal).catch((error: unknown) => batch.map(() => failed(error))),
  }
}
