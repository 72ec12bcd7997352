import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { provider } from '../../electron/providers/sqs/index.ts'
import { awsClient } from '../brokers/clients/aws.ts'
import { startFauxqs } from '../brokers/fauxqs.ts'
import { connect, ctx, findings, readCtx, take } from '../conformance/harness.ts'
import { codesOf, expectAllOk, outgoing, textOf } from '../conformance/messages.ts'
import { eventually } from '../support/eventually.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { testFolder } from '../support/test-folder.ts'
import { httpProxy, httpServer, tlsFront } from './servers.ts'

const { broker: server, client } = suiteBroker(startFauxqs, awsClient)
afterEach(() => vi.unstubAllEnvs())

async function queue(attributes = {}, suffix = '') {
  const created = await client.createQueue(uniqueName() + suffix, attributes)
  return { ...created, endpoint: await (await connect('sqs', server.settings)).open(created.name) }
}

/** The emulator, except where `answer` gives a body of its own. A body with `__type` is an error. */
async function mock(answer) {
  const { origin } = await httpServer(async (request, response) => {
    const body = await text(request)
    const headers = {
      'content-type': 'application/x-amz-json-1.0',
      'x-amz-target': String(request.headers['x-amz-target']),
    }
    const own = answer(headers['x-amz-target'].split('.')[1], JSON.parse(body), request.headers)
    const real = own ? undefined : await fetch(server.endpoint, { method: 'POST', headers, body })
    response
      .writeHead(real?.status ?? (own.__type ? 400 : 200), headers)
      .end(real ? await real.text() : JSON.stringify(own))
  })
  return { ...server.settings, endpoint: origin }
}

async function failRepeatedly(endpoint, times: number) {
  for (let round = 1; round < times; round++) await endpoint.receive.settle(await take(endpoint, 10), 'release', ctx)
  const held = await take(endpoint, 10)
  await endpoint.receive.settle(held, 'release', ctx)
  return held.map(({ message }) => message)
}

describe('connecting', () => {
  test('lists past 1,000 where a token comes only with a page size', async () => {
    const urls = Array.from({ length: 1005 }, (_, index) => `http://localhost/0/q-${index + 1}`)
    const settings = await mock((action, { MaxResults, NextToken = 0 }) => {
      if (action !== 'ListQueues') return { Attributes: { ApproximateNumberOfMessages: '7' } }
      const end = Number(NextToken) + (MaxResults ?? 1000)
      return {
        QueueUrls: urls.slice(Number(NextToken), end),
        NextToken: MaxResults && end < urls.length ? String(end) : undefined,
      }
    })
    const listed = await (await connect('sqs', settings)).connection.list(ctx)
    expect(listed).toHaveLength(1005)
    expect(listed.at(-1)).toMatchObject({ name: 'q-1005', depth: 7 })
  })

  test('an identity that may only receive works, and its risk is unknown', async () => {
    const { name, url } = await queue()
    await client.send(name, ['a'])
    const settings = await mock(
      (action) => action !== 'ReceiveMessage' && { __type: 'AccessDeniedException', message: 'no' },
    )
    const { connection, open } = await connect('sqs', { ...settings, queueUrl: url })
    await expect(connection.list(ctx)).rejects.toMatchObject({
      code: 'forbidden',
      hint: expect.stringContaining('sqs:ListQueues'),
    })
    const endpoint = await open(name)
    expect(await endpoint.receive.risks(ctx)).toEqual([{ explanation: expect.any(String) }])
    expect((await take(endpoint, 1)).map(textOf)).toEqual(['a'])
  })

  test("no settings follow the AWS CLI's environment, and a region mismatch is named", async () => {
    const { name, url } = await queue()
    for (const [key, value] of Object.entries(server.env)) vi.stubEnv(key, value)
    const { open } = await connect('sqs', {})
    expect((await open(url)).name).toBe(name)
    await expect(open(url.replace('us-east-1', 'eu-west-1'))).rejects.toThrow(/us-east-1.*eu-west-1/)
  })

  test('an expired login names its command, and a renewed one works without reconnecting', async () => {
    const folder = testFolder()
    const file = join(folder, 'config')
    for (const key of ['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE']) vi.stubEnv(key, file)
    vi.stubEnv('HOME', folder)
    const sso = `sso_start_url=${server.endpoint}\nsso_region=us-east-1\nsso_account_id=1\nsso_role_name=Reader`
    const keys = (id) => `[work]\naws_access_key_id=${id}\naws_secret_access_key=x`
    const { endpoint } = await mock(
      (_action, _input, { authorization }) => authorization.includes('STALE') && { __type: 'ExpiredToken' },
    )
    await writeFile(file, `[profile work]\n${sso}`)
    const { connection } = await connect('sqs', { endpoint, region: 'us-east-1', profile: 'work' })
    const expired = { code: 'auth', hint: expect.stringContaining('aws sso login --profile work') }
    await expect(connection.list(ctx)).rejects.toMatchObject(expired)
    await writeFile(file, keys('STALE'))
    await expect(connection.list(ctx)).rejects.toThrow('session token has expired')
    await writeFile(file, keys('FRESH'))
    await expect(connection.list(ctx)).resolves.toBeInstanceOf(Array)
  })

  test('goes through an HTTP proxy, with TLS verified inside its tunnel', async () => {
    const [proxy, front] = [await httpProxy(), await tlsFront(server.port)]
    const list = async (extra) =>
      (
        await connect('sqs', { ...server.settings, proxyHost: '127.0.0.1', proxyPort: proxy.port, ...extra })
      ).connection.list(ctx)
    const endpoint = `https://localhost:${front.port}`
    await list({})
    await list({ endpoint, ...front.client })
    await expect(list({ endpoint })).rejects.toMatchObject({ code: 'tls' })
    expect(new Set(proxy.requests)).toEqual(new Set([`${server.endpoint}/`, `CONNECT localhost:${front.port}`]))
  })
})

describe('messages', () => {
  test('a redrive policy is a risk, and a move task returns dead letters', async () => {
    const name = uniqueName()
    await client.createQueueWithDeadLetters(name, `${name}-dlq`, 2)
    await client.send(name, ['look-only'])
    const { open } = await connect('sqs', server.settings)
    const endpoint = await open(name)
    expect(await endpoint.receive.risks(ctx)).toMatchObject([{ deliveryLimit: 2 }])
    expect(await failRepeatedly(endpoint, 3)).toEqual([])
    await (await open(`${name}-dlq`)).handOver({ target: name }, ctx)
    await eventually(() => client.counts(name)).toMatchObject({ ready: 1 })
  })

  test('each message shows once, even with no visibility timeout', async () => {
    const { name, endpoint } = await queue()
    await client.send(name, ['a', 'b'])
    expect((await take(endpoint, Infinity, { visibilitySeconds: 0 })).map(textOf).sort()).toEqual(['a', 'b'])
  })

  test('a FIFO copy keeps its group and is not swallowed as a duplicate', async () => {
    const { name, endpoint } = await queue({}, '.fifo')
    await client.send(name, ['a1'], { MessageGroupId: 'acct-a', MessageDeduplicationId: 'a1' })
    const held = await take(endpoint, 1)
    expectAllOk(await endpoint.publish.send([endpoint.publish.adapt(held[0].message, 'sqs').outgoing], ctx))
    const context = readCtx()
    expect(await take(endpoint, 5, {}, context)).toEqual([])
    expect(context.notes).toEqual([expect.stringContaining('FIFO message group')])
    await endpoint.receive.settle(held, 'ack', ctx)
    expect(await client.drain(name)).toMatchObject([{ Body: 'a1', Attributes: { MessageGroupId: 'acct-a' } }])
  })

  test('nothing overtakes a failed FIFO message', async () => {
    const { name, endpoint } = await queue({}, '.fifo')
    const batch = [
      ['a1', 'a'],
      ['', 'a'],
      ['b1', 'b'],
      ['a3', 'a'],
    ].map(([body, groupId]) => outgoing(body, { groupId }))
    expect(codesOf(await endpoint.publish.send(batch, ctx))).toEqual(['ok', 'invalid-input', 'ok', 'broker'])
    expect((await client.drain(name)).map(({ Body }) => Body).sort()).toEqual(['a1', 'b1'])
  })

  test('what SQS cannot carry is refused or named', async () => {
    const { adapt } = (await queue()).endpoint.publish
    for (const body of [Buffer.alloc(0), null, Buffer.of(0xff), Buffer.of(1)]) {
      expect(adapt({ ...outgoing(''), body, native: {} }, 'rabbitmq').ok).toBe(false)
    }
    const headers = [
      { name: 'urgent', type: 'boolean', value: true },
      { name: 'a b', type: 'string', value: 'x' },
    ]
    expect(adapt({ ...outgoing('a', { headers }), native: {} }, 'rabbitmq').losses).toEqual([
      expect.stringContaining('boolean to string'),
      expect.stringContaining('"a b" is dropped'),
    ])
  })

  test("shapes hold the body where they say, and SQS's own digests", async () => {
    const { url, arn, endpoint } = await queue()
    const sent = await client.sqs.sendMessage({
      QueueUrl: url,
      MessageBody: 'hi',
      MessageAttributes: { n: { DataType: 'Number', StringValue: '1' } },
    })
    const items = [{ message: (await take(endpoint, 1))[0].message, handle: '••••' }]
    const built = provider.shapes.map((shape) => shape.build(items, { destination: 'q', partName: 'msgprt0' }))
    for (const [index, shape] of provider.shapes.entries()) expect(built[index]).toHaveProperty(shape.body.path, 'hi')
    const record = {
      eventSourceARN: arn,
      awsRegion: 'us-east-1',
      md5OfBody: sent.MD5OfMessageBody,
      messageAttributes: { n: { stringValue: '1', dataType: 'Number' } },
    }
    expect(built[0]).toMatchObject({ Records: [record] })
    expect(built[1].headers).toMatchObject({ sqs_message_id: sent.MessageId, sqs_receipt_handle: '••••' })
  })
})

describe('diagnosis', () => {
  test('visibility that is too long, or too short', async () => {
    const { name, endpoint } = await queue({ VisibilityTimeout: '3600' })
    await client.send(name, ['a'])
    expect(await findings(endpoint, { processingSeconds: 5 })).toEqual([])
    await take(endpoint, 1)
    expect(await findings(endpoint, { processingSeconds: 4000 })).toEqual(['long-visibility', 'short-visibility'])
  })

  test('a poison message that blocks its FIFO group', async () => {
    const { name, endpoint } = await queue({ ContentBasedDeduplication: 'true' }, '.fifo')
    await client.send(name, ['head', 'behind'], { MessageGroupId: 'g' })
    expect(await findings(endpoint, { messages: await failRepeatedly(endpoint, 1) })).toEqual([])
    expect(await findings(endpoint, { messages: await failRepeatedly(endpoint, 3) })).toEqual([
      'fifo-group-blocked',
      'poison-message',
    ])
  })

  test('the in-flight quota, and the end of retention', { timeout: 300_000 }, async () => {
    // The shortest retention that SQS allows passes while the other queue fills.
    const brief = await queue({ MessageRetentionPeriod: '60' })
    await client.send(brief.name, ['old'])
    const messages = await failRepeatedly(brief.endpoint, 1)
    expect(await findings(brief.endpoint, { messages })).toEqual([])

    const { name, url: QueueUrl, endpoint } = await queue({ VisibilityTimeout: '500' })
    const takeSome = async () => {
      await client.send(name, numbered(500))
      for (let taken = 0; taken < 500; taken += 10)
        await client.sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10 })
    }
    await takeSome()
    expect(await findings(endpoint)).toEqual([])
    for (let round = 0; round < 27; round++) await Promise.all(Array.from({ length: 8 }, takeSome))
    expect(await findings(endpoint)).toEqual(['in-flight-quota'])
    await expect
      .poll(() => findings(brief.endpoint, { messages }), { timeout: 60_000, interval: 1_000 })
      .toEqual(['near-retention'])
  })

  test('a double subscription, and topics that the policy does not admit', async () => {
    const { arn, endpoint } = await queue()
    for (const Name of [uniqueName(), uniqueName()]) {
      const { TopicArn } = await client.sns.createTopic({ Name })
      await client.sns.subscribe({ TopicArn, Protocol: 'sqs', Endpoint: arn })
      await client.sns.publish({ TopicArn, Message: 'same' })
    }
    expect(await findings(endpoint, { messages: await failRepeatedly(endpoint, 1) })).toEqual([
      'double-subscription',
      'queue-policy',
      'queue-policy',
    ])
  })
})
