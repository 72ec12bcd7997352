import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, test } from 'vitest'
import { Store } from '../../electron/platform/store.ts'
import { testFolder } from '../support/test-folder.ts'
import { memoryKeychain, openCore } from './harness.ts'

const draft = { name: 'rabbit', provider: 'rabbitmq', settings: { url: 'amqp://127.0.0.1:1' } }
const fileIn = (home) => join(home, 'connections.json')

/** A home folder as a release left it, with its store as an SQL dump. These files never change. */
function openRelease(version) {
  const home = testFolder()
  cpSync(join(import.meta.dirname, 'stored', version), home, { recursive: true })
  const database = new DatabaseSync(join(home, 'store.sqlite'), { enableForeignKeyConstraints: false })
  database.exec(readFileSync(join(home, 'store.sql'), 'utf8'))
  // Or else the journal's seven days would have passed.
  database.prepare('UPDATE journal_entries SET at = ?').run(Date.now())
  database.close()
  const keychain = memoryKeychain()
  for (const entry of Object.entries(JSON.parse(readFileSync(join(home, 'keychain.json'), 'utf8'))))
    keychain.set(...entry)
  return openCore({ home, keychain })
}

describe('what version 1 stored keeps opening', () => {
  const messages = [
    { body: '{"id":9007199254740993}', bodyEncoding: 'utf8' },
    { body: '/wA=', bodyEncoding: 'base64' },
  ].map((body) => ({ ...body, headers: [{ name: 'attempt', type: 'int64', value: '3' }] }))
  const linesOf = (file) =>
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))

  test('connections, with their grants and secrets', async () => {
    const { run, keychain } = openRelease('v1')
    expect((await run('connections.list')).at(-1)).toMatchObject({
      name: 'rabbit',
      environment: 'staging',
      settings: { url: 'amqp://guest:••••@127.0.0.1:38301' },
      agents: { enabled: true, grants: [{ permission: 'peek', pattern: 'orders*' }] },
    })
    const copy = await run('connections.duplicate', { connection: 'rabbit' })
    expect(keychain.entries.get(`${copy.id}/url`)).toContain('made-up-rabbit-password')
  })

  test('a team file', async () => {
    const file = join(import.meta.dirname, 'stored/v1/team.json')
    expect((await openCore().run('connections.import', { file })).added).toMatchObject([
      { name: 'rabbit', environment: 'staging', settings: { managementUrl: 'http://127.0.0.1:43201' } },
    ])
  })

  test('the journal and a collection', async () => {
    const { run, home } = openRelease('v1')
    const [{ id: entry }] = await run('journal.list')
    const file = join(home, 'out.ndjson')
    await run('captures.export', { selection: await run('journal.open', { entry }), file, format: 'ndjson' })
    expect(linesOf(file)).toMatchObject(messages)

    expect(await run('collections.list')).toMatchObject([{ name: 'smoke test', count: 2 }])
    await run('collections.save', { name: 'again', file: join(home, 'collections/smoke%20test.ndjson') })
    expect(linesOf(join(home, 'collections/again.ndjson'))).toMatchObject(messages)
  })

  test('filters, watches, preferences and the audit list', async () => {
    const { run } = openRelease('v1')
    expect(await run('filters.list')).toEqual([{ name: 'big', where: 'json.id > 5' }])
    expect(await run('watches.list')).toMatchObject([{ name: 'nightly', cron: '0 0 2 * * ?', outcome: 'leave' }])
    expect(await run('destinations.configure', { connection: 'rabbit', destination: 'orders' })).toEqual({
      starred: true,
      schema: '{"required":["id"]}',
      columns: ['json.id'],
      businessKey: 'json.id',
    })
    expect(await run('audit.list')).toHaveLength(5)
  })
})

describe('what cannot be read', () => {
  test.each([
    ['{"version":1,"connec', 'damaged'],
    ['{"version":2}', 'newer Queuelens'],
  ])('%s is named, and never overwritten', async (text, cause) => {
    const { fails, home } = openCore()
    writeFileSync(fileIn(home), text)
    expect((await fails('connections.save', draft)).message).toContain(cause)
    expect(readFileSync(fileIn(home), 'utf8')).toBe(text)
  })

  test('a store from a newer release is refused', async () => {
    const home = testFolder()
    const store = new Store(home)
    store.run('PRAGMA user_version = 99')
    store.close()
    expect((await openCore({ home }).fails('audit.list')).message).toContain('newer Queuelens')
  })
})
