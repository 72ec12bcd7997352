import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { memoryKeychain, YES } from '../harness.ts'
import { sqsSuite } from './suite.ts'

const { server, aws, setUp, drained } = sqsSuite()

test('an acknowledged message is journalled encrypted, audited without its body, and restored', async () => {
  const { run, fails, capture, place, queue, home } = await setUp({ bodies: ['{"card":"very-private"}'] })
  const { leases } = await capture('messages.receive', place, { max: 1 })
  const { value: handle } = await run('leases.reveal', { lease: leases[0] })
  await run('leases.settle', { leases, outcome: 'ack' })
  const onDisk = readdirSync(home)
    .map((name) => readFileSync(join(home, name), 'latin1'))
    .join()
  for (const secret of ['very-private', handle, server.settings.secretAccessKey]) expect(onDisk).not.toContain(secret)
  expect((await run('audit.list'))[0]).toMatchObject({
    surface: 'window',
    command: 'leases.settle',
    destination: queue,
    detail: 'ack, 1 of 1 done',
  })

  const [{ id: entry }] = await run('journal.list')
  await run('journal.restore', { entry })
  expect(await drained(queue)).toEqual(['{"card":"very-private"}'])
  expect((await fails('journal.restore', { entry })).question.kind).toBe('confirm')
  await run('journal.clear', {}, YES)
  await run('audit.clear', {}, YES)
  expect([await run('journal.list'), (await run('audit.list')).map(({ command }) => command)]).toEqual([
    [],
    ['audit.clear'],
  ])
})

test('with no keychain, the confirmation says that it cannot be undone', async () => {
  const { fails, capture, place, queue } = await setUp({
    bodies: ['x'],
    keychain: memoryKeychain({ available: false }),
  })
  const { leases } = await capture('messages.receive', place, { max: 1 })
  expect((await fails('leases.settle', { leases, outcome: 'ack' })).question.points[0]).toContain('cannot be undone')
  expect((await aws.counts(queue)).inFlight).toBe(1)
})
