import type { JsonObject } from '../../../shared/model/json.ts'
import { parseArn } from '../common/aws/arn.ts'
import { bodyAs } from '../common/bytes.ts'
import type { Shape, ShapeItem } from '../contract.ts'

function lambdaRecord({ message: { id, body, native } }: ShapeItem): JsonObject {
  return {
    kinesis: {
      kinesisSchemaVersion: '1.0',
      partitionKey: native.PartitionKey,
      sequenceNumber: native.SequenceNumber,
      data: bodyAs('base64', body),
      approximateArrivalTimestamp: native.ApproximateArrivalTimestamp,
    },
    eventSource: 'aws:kinesis',
    eventVersion: '1.0',
    eventID: id,
    eventName: 'aws:kinesis:record',
    awsRegion: parseArn(String(native.StreamARN))?.region,
    eventSourceARN: native.StreamARN,
  }
}

export const shapes: readonly Shape[] = [
  {
    id: 'lambda',
    label: 'AWS Lambda event',
    body: { path: 'Records[0].kinesis.data', encoding: 'base64' },
    batches: true,
    build: (items) => ({ Records: items.map(lambdaRecord) }),
  },
]
