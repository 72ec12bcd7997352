import { valueText } from '../../../shared/model/headers.ts'
import type { JsonObject } from '../../../shared/model/json.ts'
import { dataTypeOf } from '../common/aws/attributes.ts'
import { bodyAs } from '../common/bytes.ts'
import type { Shape, ShapeItem } from '../contract.ts'

/** Lambda would have a subscription of its own. */
const EXAMPLE_SUBSCRIPTION = '00000000-0000-0000-0000-000000000000'

function lambdaRecord({ message }: ShapeItem): JsonObject {
  const { native } = message
  const subscriptionArn = `${native.TopicArn}:${EXAMPLE_SUBSCRIPTION}`
  const origin = URL.parse(String(native.SigningCertURL))?.origin
  return {
    EventVersion: '1.0',
    EventSubscriptionArn: subscriptionArn,
    EventSource: 'aws:sns',
    Sns: {
      SignatureVersion: native.SignatureVersion,
      Timestamp: native.Timestamp,
      Signature: native.Signature,
      // Lambda spells these two differently from the HTTP envelope.
      SigningCertUrl: native.SigningCertURL,
      UnsubscribeUrl: origin && `${origin}/?Action=Unsubscribe&SubscriptionArn=${subscriptionArn}`,
      MessageId: message.id,
      Message: bodyAs('utf8', message.body),
      MessageAttributes: Object.fromEntries(
        message.headers.map((header) => [header.name, { Type: dataTypeOf(header), Value: valueText(header) }]),
      ),
      Type: 'Notification',
      TopicArn: native.TopicArn,
      Subject: native.Subject ?? null,
    },
  }
}

export const shapes: readonly Shape[] = [
  {
    id: 'lambda',
    label: 'AWS Lambda event',
    body: { path: 'Records[0].Sns.Message', encoding: 'text' },
    batches: false,
    build: (items) => ({ Records: items.map(lambdaRecord) }),
  },
]
