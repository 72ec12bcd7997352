import { generateKeyPairSync, verify } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { status } from '@grpc/grpc-js'
import { expect, onTestFinished, test } from 'vitest'
import { stringHeader } from '../../shared/model/headers.ts'
import { createCertificates } from '../brokers/certificates.ts'
import { grpcError } from '../brokers/grpc.ts'
import { startPubSubMock } from '../brokers/pubsub-mock.ts'
import { connect, ctx, findings, startTap, take, testSteps } from '../conformance/harness.ts'
import { codesOf, expectAllOk, outgoing } from '../conformance/messages.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { testFolder } from '../support/test-folder.ts'

// Everything here runs against a mock.

const { broker: mock } = suiteBroker(startPubSubMock)

async function stage(subscriptionSettings = {}, settings = {}) {
  const name = uniqueName()
  mock.createTopic(name)
  mock.createSubscription(name, name, subscriptionSettings)
  const connected = await connect('pubsub', { ...mock.settings(), ...settings })
  return { ...connected, name, topic: await connected.open(`topic:${name}`), subscription: await connected.open(name) }
}

test('pulls in batches of the set size, and keeps the ack ID out of the message', async () => {
  const { name, subscription } = await stage({}, { batchSize: 4 })
  mock.publish(
    name,
    numbered(10).map((body) => ({ data: Buffer.from(body) })),
  )
  const batches = await Array.fromAsync(subscription.receive.take({ max: 9, waitSeconds: 0, streaming: false }, ctx))
  expect(batches.map(({ length }) => length)).toEqual([4, 4, 1])
  const [[{ handle, message }]] = batches
  expect(handle.kind).toBe('ackId')
  expect(JSON.stringify(message)).not.toContain(handle.value)
  expect(message.deliveries).toBeUndefined()
})

test('no message overtakes a refused one with its ordering key', async () => {
  const { name, topic } = await stage()
  mock.createTopic(name, ({ data }) => String(data) === 'bad')
  const batch = ['a', undefined].flatMap((groupId) =>
    ['bad', `after ${groupId ?? 'no key'}`].map((body) => ({ ...outgoing(body), groupId })),
  )
  expect(codesOf(await topic.publish.send(batch, ctx))).toEqual(['invalid-input', 'broker', 'invalid-input', 'ok'])
  expect(mock.waiting(name).map(({ data }) => String(data))).toEqual(['after no key'])
})

test('a refused acknowledgement does not block a later release', async () => {
  let isRefusing = false
  const guarded = await startPubSubMock({
    check() {
      if (isRefusing) throw grpcError(status.PERMISSION_DENIED, 'Not now.')
    },
  })
  onTestFinished(guarded.stop)
  guarded.createTopic('orders')
  guarded.createSubscription('orders', 'orders', { ackDeadlineSeconds: 600 })
  guarded.publish('orders', [{ data: Buffer.from('a') }])
  const subscription = await (await connect('pubsub', guarded.settings())).open('orders')
  const held = await take(subscription, 1)
  isRefusing = true
  expect(codesOf(await subscription.receive.settle(held, 'ack', ctx))).toEqual(['forbidden'])
  isRefusing = false
  expectAllOk(await subscription.receive.settle(held, 'release', ctx))
  expect(guarded.waiting('orders')).toHaveLength(1)
})

test('a copy keeps binary data, attributes and the ordering key', async () => {
  const [source, target] = [await stage(), await stage()]
  const original = {
    data: Buffer.from('CJYBAP/+gMMoDQo=', 'base64'),
    attributes: { tier: 'gold' },
    orderingKey: 'acct-a',
  }
  mock.publish(source.name, [
    { ...original, attributes: { tier: 'gold', CloudPubSubDeadLetterSourceDeliveryCount: '5' } },
  ])
  const [{ message }] = await take(source.subscription, 1)
  expect(message.deadLetter.count).toBe(5)
  expectAllOk(await target.topic.publish.send([target.topic.publish.adapt(message, 'pubsub').outgoing], ctx))
  expect(mock.waiting(target.name)).toEqual([expect.objectContaining(original)])
})

test('refuses what Pub/Sub cannot carry, and a topic that leads nowhere', async () => {
  const { topic, open } = await stage()
  const sends = [outgoing(''), outgoing('a', { headers: [stringHeader('googclient_x', 'y')] })]
  expect(codesOf(await topic.publish.send(sends, ctx))).toEqual(['invalid-input', 'invalid-input'])
  mock.createTopic('lonely')
  const lonely = await open('topic:lonely')
  expect(await findings(lonely)).toEqual(['no-subscription'])
  await startTap(lonely)
  expect(codesOf(await lonely.publish.send([outgoing('a')], ctx))).toEqual(['unroutable'])
})

test("a tap's subscription expires by itself and is on record, and clean-up removes nothing else", async () => {
  const { topic, tracked, connection, name } = await stage()
  await startTap(topic)
  const [resource] = tracked
  expect(mock.subscriptions.get(resource.subscription).expirationPolicy.ttl.seconds).toBe(86_400)
  await connection.removeResource({ subscription: `projects/demo/subscriptions/${name}` }, ctx)
  expect(mock.waiting(name)).toEqual([])
  await connection.removeResource(resource, ctx)
  expect(mock.subscriptions.has(resource.subscription)).toBe(false)
})

test('names the delivery limit, and diagnoses a subscription', async () => {
  mock.createTopic('dead')
  const deadLetterPolicy = { deadLetterTopic: mock.topicPath('dead'), maxDeliveryAttempts: 5 }
  const { subscription } = await stage({ deadLetterPolicy, detached: true, messageRetentionDuration: { seconds: 600 } })
  expect(await subscription.receive.risks(ctx)).toMatchObject([{ deliveryLimit: 5 }])
  const evidence = { processingSeconds: 25, messages: [{ sentAt: Date.now() - 550_000 }] }
  expect(await findings(subscription, evidence)).toEqual([
    'cut-off',
    'ack-deadline-too-short',
    'dead-letters-lost',
    'near-retention',
  ])
  expect(await findings((await stage()).subscription, { ...evidence, processingSeconds: 1 })).toEqual([])
})

test("signs in over TLS with a service account's key, and never shows the file", async () => {
  const folder = testFolder()
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const check = (metadata) => {
    const [header, claims, signature = ''] = String(metadata.get('authorization')[0]).replace('Bearer ', '').split('.')
    const isSigned = verify(
      'sha256',
      Buffer.from(`${header}.${claims}`),
      publicKey,
      Buffer.from(signature, 'base64url'),
    )
    if (!isSigned) throw grpcError(status.UNAUTHENTICATED, 'Bad token.')
  }
  const { server: tls } = await createCertificates(folder)
  const secure = await startPubSubMock({ tls, check })
  onTestFinished(secure.stop)
  const credentialsFile = join(folder, 'key.json')
  const private_key = privateKey.export({ type: 'pkcs8', format: 'pem' })
  await writeFile(
    credentialsFile,
    JSON.stringify({ type: 'service_account', client_email: 'a@demo.invalid', private_key }),
  )
  const settings = {
    projectId: 'demo',
    endpoint: `https://localhost:${secure.port}`,
    caFile: tls.caFile,
    credentialsFile,
  }
  expect((await testSteps('pubsub', settings)).failed).toEqual([])
  const { connection } = await connect('pubsub', { ...settings, accessToken: 'made-up-token' })
  await expect(connection.list(ctx)).rejects.toMatchObject({ code: 'auth' })
  const broken = await connect('pubsub', { ...settings, accessToken: 'made-up\ntoken' })
  await expect(broken.connection.list(ctx)).rejects.toMatchObject({ message: expect.not.stringContaining('made-up') })
})
