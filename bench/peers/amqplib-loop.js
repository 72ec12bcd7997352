import amqp from 'amqplib'

const [url, queue, count] = process.argv.slice(2)
const connection = await amqp.connect(url, { noDelay: true })
const channel = await connection.createChannel()
await channel.prefetch(1_000)
let left = Number(count)
await new Promise((done) =>
  channel.consume(queue, (message) => {
    process.stdout.write(`${message.content}\n`)
    channel.ack(message)
    if (--left === 0) done()
  }),
)
await channel.close()
await connection.close()
