import { jetstream, jetstreamManager } from '@nats-io/jetstream'
import { connect } from '@nats-io/transport-node'

/** A client of its own, which reads through consumers as a real application does. */
export async function natsClient({ url }: { url: string }) {
  const connection = await connect({ servers: url })
  const manager = await jetstreamManager(connection)
  const streams = jetstream(connection)

  /** Takes what a consumer has to give now, and then gives each the same answer. */
  async function drain(stream: string, consumer: string, answer = '+ACK') {
    const inbox = `drain.${crypto.randomUUID()}`
    const subscription = connection.subscribe(inbox)
    const request = JSON.stringify({ batch: 1000, expires: 150e6 })
    connection.publish(`$JS.API.CONSUMER.MSG.NEXT.${stream}.${consumer}`, request, { reply: inbox })
    const messages = []
    for await (const message of subscription) {
      if (!message.reply) break
      messages.push(message)
    }
    await Promise.all(messages.map(({ reply }) => connection.request(reply, answer, { timeout: 20_000 })))
    return messages
  }

  return {
    connection,
    manager,
    drain,
    /** A stream on the subject of the same name, with a durable pull consumer called `worker`. */
    async create(name: string, { stream = {}, consumer = {} } = {}) {
      await manager.streams.add({ name, subjects: [name], storage: 'memory', ...stream })
      await manager.consumers.add(name, { durable_name: 'worker', ack_policy: 'explicit', ...consumer })
      return name
    },
    async send(subject: string, bodies: (Buffer | string)[], options = {}) {
      for (const body of bodies) await streams.publish(subject, body, options)
    },
    async names() {
      const names = []
      for await (const { config } of manager.streams.list()) {
        names.push(config.name, ...(await Array.fromAsync(manager.consumers.list(config.name), ({ name }) => name)))
      }
      return names
    },
    close: () => connection.close(),
  }
}
