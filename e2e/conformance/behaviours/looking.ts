import { expect } from 'vitest'
import { eventually } from '../../support/eventually.ts'
import { numbered } from '../../support/names.ts'
import type { Behaviour } from '../behaviour.ts'
import { browse, connect, ctx, readCtx, startTap } from '../harness.ts'
import { textOf } from '../messages.ts'

export const looking: Behaviour[] = [
  {
    name: 'browsing changes nothing, and stops at its maximum',
    needs: ['browse'],
    async run({ endpoint, seed, remaining }) {
      await seed(numbered(250))
      expect((await browse(endpoint)).map(textOf)).toEqual(numbered(250))
      const again = await browse(endpoint, 3)
      expect(again.map(textOf)).toEqual(numbered(3))
      expect(again.filter(({ redelivered }) => redelivered)).toEqual([])
      expect(await remaining()).toEqual(numbered(250))
    },
  },
  {
    name: 'browsing an empty destination ends',
    needs: ['browse'],
    run: async ({ endpoint }) => expect(await browse(endpoint)).toEqual([]),
  },
  {
    name: 'a browse begins where it is told to',
    needs: ['positioned'],
    async run({ endpoint, seed }) {
      await seed(numbered(5))
      const { position, partition = '' } = (await browse(endpoint))[2]
      const from = async (start) => (await browse(endpoint, Infinity, start)).map(textOf)
      expect(await from({ kind: 'last', count: 2 })).toEqual(numbered(5).slice(3))
      expect(await from({ kind: 'position', position })).toEqual(numbered(5).slice(2))
      expect(
        await from({ kind: 'after', positions: { [partition]: position }, otherwise: { kind: 'latest' } }),
      ).toEqual(numbered(5).slice(3))
      expect(await from({ kind: 'latest' })).toEqual([])
    },
  },
  {
    name: 'following from the latest sees only what comes after, until aborted',
    needs: ['positioned'],
    async run({ endpoint, seed }) {
      await seed(['old'])
      const context = readCtx()
      const seen = []
      const options = { max: Infinity, follow: true, onAnchored: () => void seed(['new']) }
      for await (const batch of endpoint.browse.from({ kind: 'latest' }, options, context)) {
        seen.push(...batch.map(textOf))
        if (seen.length > 0) context.abort()
      }
      expect(seen).toEqual(['new'])
    },
  },
  {
    name: 'a follow from a time is anchored too, and resuming from there gives the same',
    needs: ['positioned'],
    async run({ endpoint, seed }) {
      await seed(['a'])
      const start = { kind: 'time', at: 0 }
      let positions: Record<string, string>
      const options = { max: 1, follow: true, onAnchored: (anchors) => (positions = anchors) }
      const followed = (await Array.fromAsync(endpoint.browse.from(start, options, ctx))).flat()
      expect(positions).toBeDefined()
      const resumed = await browse(endpoint, 1, { kind: 'after', positions, otherwise: { kind: 'earliest' } })
      expect(resumed.map(({ position }) => position)).toEqual(followed.map(({ position }) => position))
    },
  },
  {
    name: 'a follow fails when its link drops, and resuming from its anchors misses and repeats nothing',
    needs: ['positioned', 'linked'],
    async run({ endpoint, seed, proxy, target, settings, name }) {
      await seed(['old'])
      let positions: Record<string, string>
      const onAnchored = (anchors) => {
        positions = anchors
        proxy.cut()
      }
      const following = endpoint.browse.from({ kind: 'latest' }, { max: Infinity, follow: true, onAnchored }, ctx)
      await expect(Array.fromAsync(following)).rejects.toMatchObject({ code: 'unreachable' })
      await seed(['meanwhile'])
      proxy.restore()
      const again = await (await connect(target.provider, settings)).open(name)
      const resumed = await browse(again, Infinity, { kind: 'after', positions, otherwise: { kind: 'earliest' } })
      expect(resumed.map(textOf)).toEqual(['meanwhile'])
    },
  },
  {
    name: 'a tap sees copies, real consumers lose nothing, and stopping leaves nothing behind',
    needs: ['tap'],
    async run({ endpoint, seed, remaining, fixture, tracked }) {
      const before = (await fixture.names()).sort()
      const tap = await startTap(endpoint)
      await seed(numbered(25))
      await eventually(() => tap.messages.map(textOf).sort()).toEqual(numbered(25))
      expect(await tap.stop()).toBeUndefined()
      expect(await remaining()).toEqual(numbered(25))
      expect((await fixture.names()).sort()).toEqual(before)
      expect(tracked.size).toBe(0)
    },
  },
  {
    name: 'a tap fails when its link drops',
    needs: ['tap', 'linked'],
    async run({ endpoint, proxy }) {
      const tap = await startTap(endpoint)
      proxy.cut()
      expect(await tap.ended).toMatchObject({ code: 'unreachable' })
    },
  },
  {
    name: 'opening, counting, describing and diagnosing receive nothing',
    needs: ['receive'],
    async run({ endpoint, seed, target }) {
      await seed(['a'])
      const depth = async () => (await endpoint.stats?.({ thorough: true }, ctx))?.depth
      await eventually(depth).toBe(target.traits.includes('uncounted') ? undefined : 1)
      expect((await endpoint.describe(ctx)).settings).not.toEqual([])
      await endpoint.receive.risks(ctx)
      const { findings } = await endpoint.diagnose({ messages: [], stats: { depth: 1 } }, ctx)
      // A broker that knows its own workers is right to say that there is none.
      expect(findings.filter(({ check }) => check !== 'pending-without-worker')).toEqual([])
      const [[{ message }]] = await Array.fromAsync(
        endpoint.receive.take({ max: 1, waitSeconds: 0, streaming: false }, ctx),
      )
      expect(message.redelivered).toBe(false)
    },
  },
]
