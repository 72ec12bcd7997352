import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { JsonText } from '../../electron/core/payload/json-text.ts'
import { compileSchema } from '../../electron/core/payload/schema.ts'
import { Store } from '../../electron/platform/store.ts'
import { startSandbox } from '../../electron/sandbox/index.ts'
import { testFolder } from '../support/test-folder.ts'
import { memoryKeychain, openCore } from './harness.ts'

const draft = {
  name: 'rabbit',
  provider: 'rabbitmq',
  settings: { url: 'amqp://app:in-the-url@127.0.0.1:1', password: 'in-the-field' },
}
const fileIn = (home) => join(home, 'connections.json')

describe('secrets', () => {
  test('go to the keychain only, survive an edit, are copied with a duplicate and go with a delete', async () => {
    const { run, home, keychain } = openCore()
    const saved = await run('connections.save', draft)
    const edited = await run('connections.save', { ...draft, id: saved.id, name: 'renamed', settings: saved.settings })
    expect(edited).toMatchObject({
      settings: { url: 'amqp://app:••••@127.0.0.1:1' },
      secretFields: expect.arrayContaining(['url', 'password']),
    })
    const copy = await run('connections.duplicate', { connection: saved.id })
    expect(JSON.stringify(await run('connections.list')) + readFileSync(fileIn(home), 'utf8')).not.toContain('in-the-')
    await run('connections.delete', { connection: saved.id })
    expect(Object.fromEntries(keychain.entries)).toEqual({
      [`${copy.id}/url`]: draft.settings.url,
      [`${copy.id}/password`]: 'in-the-field',
    })
  })

  test.each([
    { url: 'amqp://app:••••@127.0.0.1:2' },
    { url: 'amqp://127.0.0.1:2' },
    { managementUrl: 'http://127.0.0.1:2' },
  ])('are never sent to a changed endpoint: %j', async (change) => {
    const { run, fails } = openCore()
    const { id, settings } = await run('connections.save', draft)
    const changed = { ...draft, id, settings: { ...settings, ...change } }
    expect((await fails('connections.save', changed)).message).toContain('entered again')
    expect((await fails('connections.test', { draft: changed })).message).toContain('entered again')
  })

  test('with no keychain, the window keeps them until quit and then asks for them', async () => {
    const keychain = memoryKeychain({ available: false })
    const { run, home } = openCore({ keychain })
    await run('connections.save', draft)
    expect([(await run('app.status')).keychain, keychain.entries.size]).toEqual([false, 0])
    expect((await openCore({ home, keychain }).fails('destinations.list', { connection: 'rabbit' })).message).toContain(
      'not in the keychain',
    )
  })
})

test('a crashed sandbox whose owner still looks alive is not used', async () => {
  const sandbox = await startSandbox()
  await sandbox.stop()
  const home = testFolder()
  const store = new Store(home)
  store.documents('sandbox').set('1', { endpoint: sandbox.endpoint, owner: { host: 'an-earlier-name', pid: 1 } })
  store.close()
  const { destinations } = await openCore({ home, surface: 'cli' }).run('destinations.list', { connection: 'sandbox' })
  expect(destinations.map(({ name }) => name)).toContain('hack-it-up-registrations')
})

test('two URLs that differ only in their token each keep a link of their own', async () => {
  const closed = []
  const connect = async ({ url }) => ({
    list: async () => [],
    isBroken: () => false,
    close: async () => closed.push(url),
  })
  const { run } = openCore({ providers: { nats: async () => ({ connect }) } })
  for (const token of ['one', 'two', 'one'])
    await run('destinations.list', { connection: `nats://${token}@127.0.0.1:1` })
  expect(closed).toEqual([])
})

describe('sharing', () => {
  test('an exported file holds no secret, and importing it twice adds it once', async () => {
    const mine = openCore()
    await mine.run('connections.save', { ...draft, environment: 'production' })
    const file = join(mine.home, 'team.json')
    await mine.run('connections.export', { file })
    expect(readFileSync(file, 'utf8')).not.toMatch(/in-the-|•/)

    const { run } = openCore()
    expect(await run('connections.import', { file })).toMatchObject({
      added: [{ name: 'rabbit', readOnly: true, settings: { url: 'amqp://127.0.0.1:1' }, secretFields: [] }],
      notes: [expect.stringContaining('Password')],
    })
    expect((await run('connections.import', { file })).added).toEqual([])
  })

  test('an imported file cannot bring grants, or a reference to the environment', async () => {
    const { run, home } = openCore()
    const settings = { url: 'amqp://127.0.0.1:1', password: `\${env:HOME}` }
    const agents = { enabled: true, grants: [{ permission: 'publish', pattern: '*' }] }
    const file = join(home, 'team.json')
    writeFileSync(
      file,
      JSON.stringify({
        queuelensConnections: 1,
        connections: [
          { ...draft, settings, agents, environment: 'staging', readOnly: false, journal: true, needs: [] },
        ],
      }),
    )
    const [added] = (await run('connections.import', { file })).added
    expect([added.settings, added.agents]).toEqual([{ url: 'amqp://127.0.0.1:1' }, { enabled: false, grants: [] }])
  })

  test('a schema that cannot be used is left out and named, so that its destination still opens', async () => {
    const { run, home } = openCore()
    const file = join(home, 'api.json')
    const payload = { properties: { id: { type: 'string', required: true } } }
    const servers = { dev: { url: '127.0.0.1:1', protocol: 'amqp' } }
    writeFileSync(
      file,
      JSON.stringify({ asyncapi: '2.6.0', servers, channels: { orders: { publish: { message: { payload } } } } }),
    )
    const { added, notes } = await run('connections.import', { file })
    await run('captures.open', { connection: added[0].id, destination: 'orders' })
    expect(notes).toEqual([expect.stringMatching(/schema of orders was left out.*required/)])
  })

  const components = `
components:
  messages:
    Order: { payload: { $ref: '#/components/schemas/Order' } }
  schemas:
    Order:
      type: object
      required: [id]
      properties:
        parent: { $ref: '#/components/schemas/Order' }
        who: { $ref: 'https://schemas.invalid/who.json' }`
  test.each([
    `asyncapi: 2.6.0
info: { title: Shop }
servers:
  production: { url: 'rabbit.invalid:{port}', protocol: amqps, variables: { port: { default: '5671' } } }
  odd: { url: x, protocol: carrier-pigeon }
channels:
  orders: { subscribe: { message: { $ref: '#/components/messages/Order' } } }${components}`,
    `asyncapi: 3.0.0
info: { title: Shop }
servers:
  production: { host: 'rabbit.invalid:5671', protocol: amqps }
  odd: { host: x, protocol: carrier-pigeon }
channels:
  placed: { address: orders, messages: { order: { $ref: '#/components/messages/Order' } } }${components}`,
  ])('an AsyncAPI document fills in connections, destinations and schemas: %#', async (document) => {
    const { run, home } = openCore()
    const file = join(home, 'api.yaml')
    writeFileSync(file, `\uFEFF${document.replaceAll('\n', '\r\n')}`)
    const { added, notes, refused } = await run('connections.import', { file })
    expect(refused).toBe(1)
    expect(added).toMatchObject([
      {
        name: 'Shop production',
        provider: 'rabbitmq',
        readOnly: true,
        settings: { url: 'amqps://rabbit.invalid:5671' },
      },
    ])
    expect(notes).toEqual(
      expect.arrayContaining([expect.stringContaining('was not fetched'), expect.stringContaining('carrier-pigeon')]),
    )
    const { schema } = await run('destinations.configure', { connection: added[0].id, destination: 'orders' })
    expect(compileSchema(schema)({ json: new JsonText('{"id":1,"parent":{}}') })).toMatchObject([
      { shownPath: 'json.parent.id' },
    ])
  })
})
