import amqp from 'amqplib'

type Broker = { amqpUrl: string; managementUrl: string; username: string; password: string }

/** Bare amqplib and the management API, for seeding and confirming without the code under test. */
export async function rabbitMqClient({ amqpUrl, managementUrl, username, password }: Broker) {
  const connection = await amqp.connect(amqpUrl, { noDelay: true })
  connection.on('error', () => undefined)
  const channel = await connection.createConfirmChannel()
  return {
    connection,
    channel,
    createQueue: (name: string, args = {}) => channel.assertQueue(name, { durable: true, arguments: args }),
    async send(name: string, bodies: (string | Uint8Array)[], options: amqp.Options.Publish = {}) {
      for (const body of bodies) channel.sendToQueue(name, Buffer.from(body), { persistent: true, ...options })
      await channel.waitForConfirms()
    },
    ready: async (name: string) => (await channel.checkQueue(name)).messageCount,
    /** Takes and acknowledges all that is available. */
    async drain(name: string) {
      const drained = []
      for (;;) {
        const message = await channel.get(name, { noAck: true })
        if (!message) return drained
        drained.push(message)
      }
    },
    async api(path: string, method = 'GET', body?: unknown) {
      const headers = { authorization: `Basic ${btoa(`${username}:${password}`)}`, 'content-type': 'application/json' }
      const response = await fetch(`${managementUrl}/api${path}`, { method, headers, body: JSON.stringify(body) })
      const text = await response.text()
      if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`)
      return text && JSON.parse(text)
    },
    close: () => connection.close().catch(() => undefined),
  }
}
