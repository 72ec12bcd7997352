/** A request in AWS's query protocol, whose lists are flattened into names like `Entries.member.1.Id`. */
export type Form = Readonly<Record<string, string | undefined>>

function members(form: Form, list: string): Form[] {
  const found = new Map<string, Record<string, string | undefined>>()
  for (const [name, value] of Object.entries(form)) {
    if (!name.startsWith(`${list}.`)) continue
    const [index = '', ...path] = name.slice(list.length + 1).split('.')
    found.set(index, { ...found.get(index), [path.join('.')]: value })
  }
  return [...found.values()]
}

function notification(entry: Form, MessageId: string | undefined): Record<string, unknown> {
  const attributes = members(entry, 'MessageAttributes.entry').map((attribute) => [
    attribute.Name,
    { Type: attribute['Value.DataType'], Value: attribute['Value.StringValue'] ?? attribute['Value.BinaryValue'] },
  ])
  const MessageAttributes = attributes.length > 0 ? Object.fromEntries(attributes) : undefined
  return { MessageId, Subject: entry.Subject, Message: entry.Message, MessageAttributes }
}

/** The envelope fields of each message that a Publish or PublishBatch call was answered with an ID for. */
export function publishedIn(form: Form, answer: string): Record<string, unknown>[] {
  if (form.Action === 'Publish') return [notification(form, /<MessageId>([^<]+)/.exec(answer)?.[1])]
  const accepted = answer.matchAll(/<Id>([^<]+)<\/Id>\s*<MessageId>([^<]+)/g)
  const messageIds = new Map(accepted.map(([, id, messageId]) => [id, messageId]))
  return members(form, 'PublishBatchRequestEntries.member')
    .filter(({ Id }) => messageIds.has(Id))
    .map((entry) => notification(entry, messageIds.get(entry.Id)))
}
