import { text } from 'node:stream/consumers'
import avro from 'avsc'
import { expect, onTestFinished, test } from 'vitest'
import { stringHeader } from '../../shared/model/headers.ts'
import { startProxy } from '../brokers/proxy.ts'
import { startSalesforceMock } from '../brokers/salesforce-mock.ts'
import { browse, connect, ctx, findings } from '../conformance/harness.ts'
import { codesOf, outgoing } from '../conformance/messages.ts'
import { openCore } from '../core/harness.ts'
import { startTail } from '../core/tailing.ts'
import { uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { httpServer } from './servers.ts'

// Everything here runs against a mock.

const { broker: mock } = suiteBroker(startSalesforceMock)

const record = (name, fields) => ({ type: 'record', name, fields })
const optional = (name, type = 'string') => ({ name, type: ['null', type], default: null })
const list = (name) => ({ name, type: { type: 'array', items: 'string' } })
const ORDER = record('Order__e', [{ name: 'CreatedDate', type: 'long' }, optional('Note__c')])
const ACCOUNT = record('AccountChangeEvent', [
  {
    name: 'ChangeEventHeader',
    type: record('ChangeEventHeader', [
      { name: 'changeType', type: 'string' },
      { name: 'commitTimestamp', type: 'long' },
      ...['changedFields', 'nulledFields', 'diffFields'].map(list),
    ]),
  },
  optional('Name'),
  optional('BillingAddress', record('Address', [optional('Street'), optional('City')])),
  ...Array.from({ length: 70 }, (_, index) => optional(`Field${index + 3}__c`)),
])

const open = async (name, settings = {}) =>
  (await connect('salesforce', { ...mock.settings(), ...settings })).open(name)
const order = (CreatedDate) => ({ payload: avro.Type.forSchema(ORDER).toBuffer({ CreatedDate }) })

function orders(...times) {
  const name = mock.createTopic(`/event/${uniqueName()}__e`, ORDER)
  mock.publish(name, times.map(order))
  return name
}

test('decodes a change event with its changed fields, beyond 64 of them, and keeps its bytes', async () => {
  const name = mock.createTopic('/data/AccountChangeEvent', ACCOUNT)
  const change = (changeType, changedFields) => {
    const ChangeEventHeader = {
      changeType,
      commitTimestamp: 1741561625042,
      changedFields,
      nulledFields: ['0x08'],
      diffFields: [],
    }
    return { payload: avro.Type.forSchema(ACCOUNT).toBuffer({ ChangeEventHeader, Name: 'Acme' }) }
  }
  const events = [change('UPDATE', ['0x400000000000000002', '2-0x02']), change('GAP_UPDATE', [])]
  mock.publish(name, events)
  const topic = await open(name)
  const messages = await browse(topic, 2)
  expect(messages[0]).toMatchObject({ body: events[0].payload, sentAt: 1741561625042 })
  expect(JSON.parse(messages[0].decoded.json)).toMatchObject({
    Name: 'Acme',
    ChangeEventHeader: { changedFields: ['Name', 'Field70__c', 'BillingAddress.City'], nulledFields: ['Field3__c'] },
  })
  expect(topic.publish).toBeUndefined()
  expect(await findings(topic, { messages })).toEqual(['gap-events'])
  expect(await findings(topic, { messages: messages.slice(0, 1) })).toEqual([])
})

test('asks for no more events than are wanted, and starts at a time', async () => {
  const topic = await open(orders(10, 20, 30, 40))
  const before = mock.state.delivered
  await browse(topic, 2)
  expect(mock.state.delivered - before).toBe(2)
  expect(await browse(topic, 1, { kind: 'time', at: 25 })).toMatchObject([{ sentAt: 30 }])
})

test('an expired replay ID is named', async () => {
  const start = { kind: 'after', positions: { '': '1' }, otherwise: { kind: 'latest' } }
  await expect(browse(await open(orders(10)), 1, start)).rejects.toMatchObject({ code: 'position-expired' })
})

test.each([
  { keptAlive: true, times: ['20', '30'], mayMiss: false },
  { keptAlive: false, times: ['30'], mayMiss: true },
])(
  'a quiet tail resumes from a keepalive after a restart, or else names the gap (%#)',
  async ({ keptAlive, times, mayMiss }) => {
    const destination = orders(10)
    const { run, save, core, home, keychain } = openCore()
    const place = { connection: await save('salesforce', mock.settings()), destination }
    const first = startTail(run, place)
    await first.listening()
    if (keptAlive) mock.keepAlive()
    // Its answer follows the keepalive on the same connection.
    await run('destinations.describe', place)
    await first.stop()
    await core.close()

    mock.publish(destination, [order(20)])
    const second = startTail(openCore({ home, keychain }).run, { ...place, template: '{{input.json.CreatedDate}}' })
    await second.listening()
    mock.publish(destination, [order(30)])
    await second.shows(times)
    const [, { notes }] = await second.stop()
    expect(notes.some((note) => note.includes('may be missed'))).toBe(mayMiss)
  },
)

test('a follow fails when its link drops', async () => {
  const proxy = await startProxy(mock.port)
  onTestFinished(proxy.stop)
  const topic = await open(orders(10), mock.settings(proxy.port))
  const following = topic.browse.from({ kind: 'latest' }, { max: Infinity, follow: true, onAnchored: proxy.cut }, ctx)
  await expect(Array.fromAsync(following)).rejects.toMatchObject({ code: 'unreachable' })
})

test('encodes JSON with the schema when asked to, keeping every digit', async () => {
  const topic = await open(orders())
  const asJson = (body) => outgoing(body, { properties: [stringHeader('format', 'json')] })
  const sends = ['{"CreatedDate":9007199254740993,"Note__c":"hi"}', '{"CreatedDate":1,"Ntoe__c":"hi"}', '{}'].map(
    asJson,
  )
  expect(codesOf(await topic.publish.send(sends, ctx))).toEqual(['ok', 'invalid-input', 'invalid-input'])
  expect(mock.topics.get(topic.name).events[0].event.payload.toString('hex')).toBe('8280808080808020' + '02046869')
  expect((await browse(topic, 1))[0].decoded.json).toBe('{"CreatedDate":9007199254740993,"Note__c":"hi"}')
})

test('signs in with client credentials, renews a lapsed session, and never shows the secret', async () => {
  const login = await httpServer(async (request, response) => {
    const isRight = new URLSearchParams(await text(request)).get('client_secret') === 'made-up&secret'
    response.writeHead(isRight ? 200 : 400).end(JSON.stringify(isRight ? { access_token: mock.state.token } : {}))
  })
  const settings = {
    instanceUrl: login.origin,
    accessToken: undefined,
    clientId: 'key',
    clientSecret: 'made-up&secret',
  }
  const topic = await open(orders(10), settings)
  mock.state.token += '-renewed'
  expect(await browse(topic, 1)).toHaveLength(1)
  expect(login.requests).toEqual(['/services/oauth2/token', '/services/oauth2/token'])
  const refusal = await open(topic.name, { ...settings, clientSecret: 'wrong-secret' }).catch((error) => error)
  expect(refusal.code).toBe('auth')
  expect(refusal.message + refusal.hint).not.toContain('wrong-secret')
})
