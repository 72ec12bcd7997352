import { expect, test } from 'vitest'
import { Feed } from './feed.ts'

test('headers count toward what a slow reader may leave unread', async () => {
  const feed = new Feed()
  const headers = [{ name: 'h', type: 'string', value: 'x'.repeat(2 ** 20) }]
  for (let sent = 0; sent < 70; sent++) feed.push({ body: null, headers, properties: [], native: {} })
  const items = feed.read(new AbortController().signal)
  await items.next()
  expect((await items.next()).value).toHaveLength(64)
  expect((await items.next()).value).toMatchObject({ missed: 6 })
})
