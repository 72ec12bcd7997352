import { expect } from 'vitest'
import { eventually } from '../../support/eventually.ts'
import { numbered, uniqueName } from '../../support/names.ts'
import type { Behaviour } from '../behaviour.ts'
import { ctx, readCtx, take } from '../harness.ts'
import { codesOf, expectAllOk, textOf } from '../messages.ts'

export const receiving: Behaviour[] = [
  {
    name: 'a held message is hidden, and release redelivers it',
    needs: ['receive'],
    async run({ endpoint, seed, fixture, name, target }) {
      await seed(numbered(3))
      const held = await take(endpoint, 10)
      await eventually(() => fixture.ready(name)).toBe(0)
      expectAllOk(await endpoint.receive.settle(held, 'release', ctx))
      const again = await take(endpoint, 10)
      expect(again.map(textOf).sort()).toEqual(numbered(3))
      const isMarked = !target.traits.includes('unmarked-release')
      expect(again.map(({ message }) => message.redelivered)).toEqual([isMarked, isMarked, isMarked])
    },
  },
  {
    name: 'taking and releasing keeps the order',
    needs: ['receive', 'ordered'],
    async run({ endpoint, seed, fixture, name }) {
      await seed(numbered(150))
      expectAllOk(await endpoint.receive.settle(await take(endpoint, 120), 'release', ctx))
      await eventually(() => fixture.ready(name)).toBe(150)
      expect((await fixture.drain(name)).map(String)).toEqual(numbered(150))
    },
  },
  {
    name: 'acknowledging out of order removes only what was named, and only once',
    needs: ['receive'],
    async run({ endpoint, seed, remaining, fixture, name }) {
      await seed(numbered(5))
      const held = await take(endpoint, 5)
      const { settle } = endpoint.receive
      expectAllOk(await settle([held[3], held[1]], 'ack', ctx))
      expect(codesOf(await settle([held[1], held[0]], 'ack', ctx))).toEqual(['lease-void', 'ok'])
      expectAllOk(await settle([held[2], held[4]], 'release', ctx))
      await eventually(() => fixture.ready(name)).toBe(2)
      expect(await remaining()).toEqual([held[2], held[4]].map(textOf).sort())
    },
  },
  {
    name: 'a streaming take never touches a message beyond its maximum',
    needs: ['receive'],
    async run({ endpoint, seed }) {
      await seed(numbered(90))
      const acknowledged = []
      for await (const batch of endpoint.receive.take({ max: 65, waitSeconds: 0, streaming: true }, ctx)) {
        expectAllOk(await endpoint.receive.settle(batch, 'ack', ctx))
        acknowledged.push(...batch)
      }
      const rest = await take(endpoint, Infinity)
      expect(acknowledged).toHaveLength(65)
      expect([...acknowledged, ...rest].map(textOf).sort()).toEqual(numbered(90))
      expect(rest.filter(({ message }) => message.redelivered)).toEqual([])
    },
  },
  {
    name: 'a second take gets what the first does not hold',
    needs: ['receive'],
    async run({ endpoint, seed }) {
      await seed(numbered(5))
      const both = [...(await take(endpoint, 2)), ...(await take(endpoint, 3))]
      expect(both.map(textOf).sort()).toEqual(numbered(5))
    },
  },
  {
    name: 'a take waits for a first message',
    needs: ['receive'],
    async run({ endpoint, seed }) {
      const waiting = take(endpoint, 1, { waitSeconds: 20 })
      setTimeout(() => seed(['late']), 700)
      expect((await waiting).map(textOf)).toEqual(['late'])
    },
  },
  {
    name: 'an abort wakes a waiting take, which then holds nothing',
    needs: ['receive'],
    async run({ endpoint, seed, remaining }) {
      const context = readCtx()
      setTimeout(context.abort, 300)
      expect(await take(endpoint, 5, { waitSeconds: 3600 }, context)).toEqual([])
      await seed(['after'])
      expect(await remaining()).toEqual(['after'])
    },
  },
  {
    name: 'an abort midway leaks nothing',
    needs: ['receive'],
    async run({ endpoint, seed, fixture, name }) {
      await seed(numbered(120))
      const context = readCtx()
      const held = []
      for await (const batch of endpoint.receive.take({ max: Infinity, waitSeconds: 0, streaming: true }, context)) {
        held.push(...batch)
        context.abort()
      }
      expectAllOk(await endpoint.receive.settle(held, 'release', ctx))
      await eventually(() => fixture.ready(name)).toBe(120)
    },
  },
  {
    name: 'a lost link voids its deliveries and loses nothing',
    needs: ['receive', 'linked'],
    async run({ endpoint, connection, proxy, seed, fixture, name }) {
      await seed(numbered(3))
      const held = await take(endpoint, 3)
      proxy.cut()
      await eventually(() => connection.isBroken() && held.every((delivery) => delivery.lost())).toBe(true)
      expect(codesOf(await endpoint.receive.settle(held, 'ack', ctx))).toEqual(Array(3).fill('lease-void'))
      await eventually(() => fixture.ready(name)).toBe(3)
    },
  },
  {
    name: 'closing returns what is held',
    needs: ['receive', 'linked'],
    async run({ endpoint, connection, seed, fixture, name }) {
      await seed(numbered(3))
      expect(await take(endpoint, 3)).toHaveLength(3)
      await connection.close()
      await eventually(() => fixture.ready(name)).toBe(3)
    },
  },
  {
    name: 'a lapsed handle is refused, and an extended one is not',
    needs: ['visibility'],
    async run({ endpoint, seed, remaining, fixture, name }) {
      await seed(numbered(2))
      const [lapsing, extended] = await take(endpoint, 2, { visibilitySeconds: 2 })
      expectAllOk(await endpoint.receive.extend([extended], 60, ctx))
      await eventually(() => fixture.ready(name)).toBe(1)
      expect(codesOf(await endpoint.receive.settle([lapsing, extended], 'ack', ctx))).toEqual(['lease-void', 'ok'])
      expect(await remaining()).toEqual([textOf(lapsing)])
    },
  },
  {
    name: 'dead-lettering reaches the queue that it names',
    needs: ['dead-letter'],
    async run({ open, seed, remaining, fixture }) {
      const { name, deadLetters } = await fixture.createWithDeadLetters(uniqueName())
      await seed(['poison'], name)
      const endpoint = await open(name)
      expect(await endpoint.receive.deadLetterRoute(ctx)).toBe(deadLetters)
      expectAllOk(await endpoint.receive.settle(await take(endpoint, 1), 'dead-letter', ctx))
      await eventually(() => fixture.ready(deadLetters)).toBe(1)
      expect(await remaining(name)).toEqual([])

      // There is no route onward from there, so the message must be kept.
      const last = await open(deadLetters)
      const [dead] = await take(last, 1)
      expect([dead.message.deadLetter?.origin ?? (await last.deadLetterSources(ctx))].flat()).toEqual([name])
      expect(codesOf(await last.receive.settle([dead], 'dead-letter', ctx))).toEqual(['unroutable'])
      expectAllOk(await last.receive.settle([dead], 'release', ctx))
      await eventually(() => remaining(deadLetters)).toEqual(['poison'])
    },
  },
  {
    name: 'purging empties the destination',
    needs: ['purge'],
    async run({ endpoint, seed, remaining }) {
      await seed(numbered(3))
      await endpoint.purge(ctx)
      expect(await remaining()).toEqual([])
    },
  },
]
