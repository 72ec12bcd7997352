import { describe, expect, onTestFinished, test } from 'vitest'
import { provider } from '../../electron/providers/sns/index.ts'
import { startSandbox } from '../../electron/sandbox/index.ts'
import { awsClient } from '../brokers/clients/aws.ts'
import { connect, ctx, findings, startTap, take } from '../conformance/harness.ts'
import { expectAllOk, outgoing, textOf } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { httpServer } from './servers.ts'

const webhookSecret = 'made-up-webhook-secret'
const { broker: sandbox, client } = suiteBroker(startSandbox, awsClient)

const connectSns = () => connect('sns', { ...sandbox.connections[1].settings, webhookSecret })

async function topic() {
  const { TopicArn } = await client.sns.createTopic({ Name: uniqueName() })
  const connected = await connectSns()
  return { ...connected, TopicArn, endpoint: await connected.open(TopicArn) }
}

async function listen(endpoint, answer = 200) {
  const seen = { requests: [], messages: [], states: [] }
  const events = {
    request: (request, message) => seen.requests.push(request) && message && seen.messages.push(message),
    subscription: (state) => seen.states.push(state),
  }
  const webhook = await endpoint.webhook.start(
    { host: '127.0.0.1', port: 0, path: '/hook', answerWith: () => answer },
    events,
    ctx,
  )
  onTestFinished(() => webhook.close())
  const post = async (body, headers = {}) =>
    (
      await fetch(webhook.url, {
        method: 'POST',
        headers,
        body: typeof body === 'string' ? body : JSON.stringify(body),
      })
    ).status
  return { ...seen, webhook, post }
}

/** A confirmation and a notification that the sandbox really signed. */
async function signedFor(TopicArn: string) {
  const bodies = []
  const { origin } = await httpServer(async (request, response) => {
    bodies.push(await new Response(request).json())
    response.end()
  })
  await client.sns.subscribe({ TopicArn, Protocol: 'http', Endpoint: origin })
  await eventually(() => bodies.length).toBe(1)
  await fetch(bodies[0].SubscribeURL)
  await client.sns.publish({ TopicArn, Message: 'real' })
  await eventually(() => bodies.length).toBe(2)
  return { confirmation: bodies[0], notification: bodies[1] }
}

test('the sandbox is healthy, holds its samples, and answers no web page', async () => {
  const { open } = await connect('sqs', sandbox.connections[0].settings)
  const registrations = await open('hack-it-up-registrations')
  expect(await findings(registrations)).toEqual([])
  expect(await findings(await (await connectSns()).open('hack-it-up-events'))).toEqual([])
  expect(await take(registrations, 50)).toHaveLength(12)
  const dead = await take(await open('hack-it-up-registrations-dlq'), 50)
  expect(new Set(dead.map((delivery) => JSON.parse(textOf(delivery)).eventId)).size).toBe(2)
  expect((await fetch(`${sandbox.endpoint}/health`, { headers: { origin: 'https://example.com' } })).status).toBe(403)
})

test("a tap's queue admits only its topic, and is removed after a crash", async () => {
  const { endpoint, tracked, TopicArn } = await topic()
  await startTap(endpoint)
  const [resource] = tracked
  expect(JSON.parse((await client.attributes(resource.queueName)).Policy).Statement).toMatchObject([
    { Condition: { ArnEquals: { 'aws:SourceArn': TopicArn } } },
  ])
  await (await connectSns()).connection.removeResource(resource, ctx)
  expect((await client.sns.listSubscriptionsByTopic({ TopicArn })).Subscriptions).toEqual([])
  await expect(client.urlOf(resource.queueName)).rejects.toThrow()
})

describe('the webhook', () => {
  test('goes from pending to confirmed, gets notifications, and unsubscribes', async () => {
    const { endpoint, TopicArn } = await topic()
    const { webhook, states, messages, requests } = await listen(endpoint, 418)
    await webhook.subscribe(ctx)
    await eventually(() => states).toEqual(['pending', 'confirmed'])
    const headers = [{ name: 'tier', type: 'string', value: 'gold' }]
    expectAllOk(
      await endpoint.publish.send(
        [outgoing('héllo', { headers, properties: [{ name: 'subject', type: 'string', value: 'Hi' }] })],
        ctx,
      ),
    )
    await eventually(() => messages.map(textOf)).toEqual(['héllo'])
    expect(requests.map(({ status }) => status)).toEqual([200, 418])
    expect(provider.shapes[0].build([{ message: messages[0], handle: '' }], {})).toMatchObject({
      Records: [
        {
          EventSource: 'aws:sns',
          Sns: {
            Message: 'héllo',
            Subject: 'Hi',
            TopicArn,
            MessageAttributes: { tier: { Type: 'String', Value: 'gold' } },
          },
        },
      ],
    })
    await webhook.unsubscribe(ctx)
    expect((await client.sns.listSubscriptionsByTopic({ TopicArn })).Subscriptions).toEqual([])
  })

  test('refuses forged, altered, wrong-topic and foreign-certificate requests, and contacts nothing', async () => {
    const { endpoint, TopicArn } = await topic()
    const { confirmation, notification } = await signedFor(TopicArn)
    const other = await signedFor((await topic()).TopicArn)
    const foreign = await httpServer((_request, response) => response.end())
    const { post, requests, messages, states } = await listen(endpoint)
    const refused = [
      [{ ...confirmation, Signature: notification.Signature }, /forged/],
      [{ ...confirmation, SubscribeURL: foreign.origin }, /altered/],
      [{ ...notification, Message: 'changed' }, /altered/],
      [{ ...notification, Signature: undefined }, /no signature/],
      [other.confirmation, /another topic/],
      [{ ...confirmation, SigningCertURL: `${foreign.origin}/SimpleNotificationService-1.pem` }, /not contacted/],
    ]
    for (const [body, verdict] of refused) {
      expect(await post(body, { authorization: `Bearer ${webhookSecret}` })).toBe(403)
      expect(requests.at(-1)).toMatchObject({ accepted: false, verdict: expect.stringMatching(verdict) })
    }
    expect([foreign.requests, messages, states]).toEqual([[], [], []])
    expect(await post(notification)).toBe(200)
  })

  test('admits a custom sender only by the secret, and has limits', async () => {
    const { post, messages } = await listen((await topic()).endpoint)
    const authorized = { authorization: `Bearer ${webhookSecret}` }
    expect(await post('a')).toBe(401)
    expect(await post('b', { authorization: 'Bearer wrong' })).toBe(401)
    expect(await post('c', authorized)).toBe(200)
    expect(await post('d', { ...authorized, 'x-amz-sns-rawdelivery': 'true' })).toBe(400)
    expect(await post('e'.repeat(3_000_000), authorized)).toBe(413)
    expect(messages.map(textOf)).toEqual(['c'])
    await eventually(() => Promise.all(Array.from({ length: 150 }, () => post('f')))).toContain(429)
  })
})

test('diagnosis finds pending, filtering, doubled and unadmitted subscriptions', async () => {
  const { endpoint, TopicArn } = await topic()
  expect(await findings(endpoint)).toEqual(['no-subscription'])
  const subscribe = async (Protocol, Endpoint, Attributes) =>
    (await client.sns.subscribe({ TopicArn, Protocol, Endpoint, Attributes })).SubscriptionArn
  const { origin } = await httpServer((_request, response) => response.end())
  await subscribe('http', `${origin}/never-confirms`)
  for (const query of ['a', 'b'])
    await client.sns.confirmSubscription({ TopicArn, Token: await subscribe('http', `${origin}/twice?${query}`) })
  await subscribe('sqs', (await client.createQueue(uniqueName())).arn, { FilterPolicy: '{"tier":["gold"]}' })
  const seen = (value) => ({
    messages: [{ ...outgoing('a', { headers: [{ name: 'tier', type: 'string', value }] }), native: {} }],
  })
  expect(await findings(endpoint, seen('gold'))).toEqual([
    'subscription-pending',
    'double-subscription',
    'queue-policy',
  ])
  expect(await findings(endpoint, seen('tin'))).toContain('subscription-filter')
})
