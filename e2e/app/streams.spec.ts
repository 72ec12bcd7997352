import { kafkaClient } from '../brokers/clients/kafka.ts'
import { kinesisClient } from '../brokers/clients/kinesis.ts'
import { natsClient } from '../brokers/clients/nats.ts'
import { startKafka } from '../brokers/kafka.ts'
import { startKinesalite } from '../brokers/kinesalite.ts'
import { startNats } from '../brokers/nats.ts'
import { startPubSubMock } from '../brokers/pubsub-mock.ts'
import { startSalesforceMock } from '../brokers/salesforce-mock.ts'
import { awsForm } from './driver.ts'
import { expect, test } from './fixtures.ts'

test('a Kafka topic is listed, read, and sent to with a key', async ({ ui, serve }) => {
  const broker = await serve(startKafka)
  const client = await kafkaClient(broker)
  await client.send(await client.create('orders', { partitions: 8 }), ['{"order":1}'], ['-p', '7'])
  await ui.addConnection('Local', 'kafka', { URL: broker.url })
  await ui.open('orders')
  await ui.peek()
  await expect(ui.rows).toHaveText([/{"order":1}70/])

  await ui.send('{"order":2}', { Key: 'north' })
  expect(await client.lines('orders', '%k %s')).toContain('north {"order":2}')
  await client.close()
})

test('a Kinesis stream is listed, tailed from its start, and sent to', async ({ ui, serve }) => {
  const emulator = await serve(startKinesalite)
  const client = kinesisClient(emulator)
  await client.create('clicks')
  await expect(() => client.send('clicks', ['first'])).toPass()
  await ui.addConnection('Emulator', 'kinesis', awsForm(emulator))
  await ui.open('clicks')
  await ui.tail({ 'Start at': 'earliest' })
  await ui.send('second', { Key: 'north' })
  await expect(ui.rows).toHaveText([/first/, /second/])
  expect((await client.bodies('clicks')).map(String)).toEqual(['first', 'second'])
  client.sdk.destroy()
})

test('a NATS stream is sent to, and its consumer acknowledges', async ({ ui, serve }) => {
  const broker = await serve(startNats)
  const client = await natsClient(broker)
  await client.send(await client.create('orders'), ['first'])
  await ui.addConnection('Local', 'nats', { URL: broker.url })
  await ui.open('stream:orders')
  await ui.send('second')

  await ui.open('consumer:orders/worker')
  await ui.receive({ 'Most messages': 1 })
  await ui.row(/held.*first/).click()
  await ui.button('Acknowledge').click()
  await expect(ui.row('acknowledged')).toHaveCount(1)
  expect((await client.drain('orders', 'worker')).map((message) => message.string())).toEqual(['second'])
  await client.connection.close()
})

test('a Pub/Sub topic is sent to, and its subscription acknowledges', async ({ ui, serve }) => {
  const mock = await serve(startPubSubMock)
  const { projectId, endpoint } = mock.settings()
  mock.createTopic('orders')
  mock.createSubscription('billing', 'orders')
  mock.publish('orders', [{ data: Buffer.from('first') }])
  await ui.addConnection('Mock', 'pubsub', { 'Project ID': projectId, 'Custom endpoint': endpoint })
  await ui.open('topic:orders')
  await ui.send('second')

  await ui.open('billing')
  await ui.receive()
  await ui.row(/held.*first/).click()
  await ui.button('Acknowledge').click()
  await expect(ui.row('acknowledged')).toHaveCount(1)
  await ui.button('Release all 1 held').click()
  await expect.poll(() => mock.waiting('billing').map(({ data }) => `${data}`)).toEqual(['second'])
})

test('a Salesforce event is sent as JSON, stored as Avro, and read decoded', async ({ ui, serve }) => {
  const mock = await serve(startSalesforceMock)
  const { instanceUrl, endpoint, accessToken } = mock.settings()
  const fields = [{ name: 'Sku', type: 'string' }]
  const topic = mock.createTopic('/event/Order__e', { type: 'record', name: 'Order', fields })
  await ui.addConnection('Mock', 'salesforce', {
    'Instance URL': instanceUrl,
    'Pub/Sub API endpoint': endpoint,
    'Access token': accessToken,
    'Default topic': topic,
  })
  await ui.send('{"Sku":"A-1"}', { 'Body format': 'json' })
  expect(mock.topics.get(topic).events.map(({ event }) => `${event.payload}`)).toEqual(['\x06A-1'])
  await ui.peek()
  await expect(ui.rows).toHaveText([/{"Sku":"A-1"}/])
})

test('an AMQP 1.0 queue is opened by name, sent to and received from', async ({ ui, rabbit, amqp }) => {
  await amqp.createQueue('parcels')
  await amqp.send('parcels', ['first'])
  await ui.addConnection('Local', 'amqp10', { URL: rabbit.amqpUrl.replace('amqp:', 'amqp10:') })
  await ui.openByName('parcels')
  await ui.send('second')
  await ui.receive({ 'Most messages': 1 })
  await ui.row(/held.*first/).click()
  await ui.button('Acknowledge').click()
  await expect(ui.row('acknowledged')).toHaveCount(1)
  expect((await amqp.drain('parcels')).map(({ content }) => `${content}`)).toEqual(['second'])
})
