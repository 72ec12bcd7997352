const NOTIFICATION_FIELDS = ['Message', 'MessageId', 'Subject', 'Timestamp', 'TopicArn', 'Type']
const CONFIRMATION_FIELDS = ['Message', 'MessageId', 'SubscribeURL', 'Timestamp', 'Token', 'TopicArn', 'Type']

/** The text that an SNS signature covers. A missing subject is left out altogether, name too. */
export function stringToSign(envelope: Readonly<Record<string, unknown>>): string {
  return (envelope.Type === 'Notification' ? NOTIFICATION_FIELDS : CONFIRMATION_FIELDS)
    .filter((name) => envelope[name] !== undefined && envelope[name] !== null)
    .map((name) => `${name}\n${envelope[name]}\n`)
    .join('')
}
