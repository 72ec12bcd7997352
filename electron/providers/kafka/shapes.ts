import type { JsonObject } from '../../../shared/model/json.ts'
import type { Message } from '../../../shared/model/message.ts'
import { bodyAs } from '../common/bytes.ts'
import { headerBytes } from '../common/flat-headers.ts'
import type { Shape } from '../contract.ts'

function lambdaRecord({ native, key, body, headers }: Message): JsonObject {
  return {
    topic: native.topic,
    partition: native.partition,
    offset: native.offset,
    timestamp: native.timestamp,
    timestampType: native.timestampType === 'LogAppendTime' ? 'LOG_APPEND_TIME' : 'CREATE_TIME',
    key: key && bodyAs('base64', key),
    value: body ? bodyAs('base64', body) : undefined,
    // Lambda writes each value as a list of Java's signed bytes.
    headers: headers.map((header) => ({
      [header.name]: header.type === 'null' ? null : [...new Int8Array(headerBytes(header))],
    })),
  }
}

export const shapes: readonly Shape[] = [
  {
    id: 'lambda',
    label: 'AWS Lambda event (MSK)',
    body: { path: 'records["TOPIC-0"][0].value', encoding: 'base64' },
    batches: true,
    build(items) {
      const records = items.map(({ message }) => lambdaRecord(message))
      return {
        eventSource: 'aws:kafka',
        records: Object.groupBy(records, ({ topic, partition }) => `${topic}-${partition}`),
      }
    },
  },
]
