import { once } from 'node:events'
import rhea from 'rhea'
import { LOOPBACK } from './process.ts'

const KEY = 'bWFkZS11cA=='

/** A MOCK of Service Bus, written from its documented AMQP operations. It has the queue `orders` and its dead letters. */
export async function startServiceBusMock() {
  const queues = { orders: [], 'orders/$DeadLetterQueue': [] }
  const locked = new Map()
  const container = rhea.create_container({ autoaccept: true })
  container.sasl_server_mechanisms.enable_plain((user, password) => user === 'listen' && password === KEY)
  let sequence = 0
  const enqueue = (queue, message) =>
    queues[queue].push({
      ...message,
      message_annotations: { 'x-opt-sequence-number': rhea.types.wrap_long(++sequence) },
    })

  function admit(link, address) {
    if (!(address.replace('/$management', '') in queues)) return link.close({ condition: 'amqp:not-found' })
    link.set_source({ address: link.source.address })
    link.set_target({ address: link.target.address })
  }
  container.on('receiver_open', ({ receiver }) => admit(receiver, receiver.target.address))
  container.on('sender_open', ({ sender }) => admit(sender, sender.source.address))
  container.on('message', ({ receiver, message, connection }) => {
    const [queue, isManagement] = receiver.target.address.split(/(\/\$management)/)
    if (!isManagement) return enqueue(queue, message)
    const isPeek = message.application_properties.operation === 'com.microsoft:peek-message'
    const found = queues[queue]
      .filter((each) => each.message_annotations['x-opt-sequence-number'] >= message.body['from-sequence-number'])
      .slice(0, Math.min(message.body['message-count'], 2))
    connection
      .find_sender((sender) => sender.target?.address === message.reply_to)
      .send({
        application_properties: { statusCode: isPeek ? (found.length > 0 ? 200 : 204) : 400 },
        body: { messages: found.map((each) => ({ message: rhea.message.encode(each) })) },
      })
  })
  container.on('sendable', ({ sender }) => {
    const queue = sender.source.address
    const held = [...locked.values()].map(({ message }) => message)
    for (const message of (queues[queue] ?? []).filter((each) => !held.includes(each)).slice(0, sender.credit)) {
      const message_annotations = {
        ...message.message_annotations,
        'x-opt-locked-until': new Date(Date.now() + 60_000),
      }
      locked.set(sender.send({ ...message, message_annotations }), { queue, message })
    }
  })
  container.on('sender_draining', ({ sender }) => sender.set_drained(true))
  for (const outcome of ['accepted', 'released', 'rejected']) {
    container.on(outcome, ({ delivery }) => {
      const { queue, message } = locked.get(delivery) ?? {}
      if (!locked.delete(delivery)) return
      const lockLost = message.subject === 'lock-lost' && { error: { condition: 'com.microsoft:message-lock-lost' } }
      if (!lockLost && outcome !== 'released') queues[queue].splice(queues[queue].indexOf(message), 1)
      if (delivery.remote_state.error?.condition === 'com.microsoft:dead-letter')
        enqueue(`${queue}/$DeadLetterQueue`, message)
      delivery.update(true, (lockLost ? rhea.message.rejected(lockLost) : rhea.message.accepted()).described())
    })
  }
  container.on('disconnected', () => undefined)
  const server = container.listen({ host: LOOPBACK, port: 0 })
  await once(server, 'listening')
  return {
    queues,
    enqueue,
    connectionString: `Endpoint=sb://${LOOPBACK}:${server.address().port};SharedAccessKeyName=listen;SharedAccessKey=${KEY};UseDevelopmentEmulator=true`,
    stop: () => void server.close(),
  }
}
