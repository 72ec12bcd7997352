import { expect } from 'vitest'
import type { Endpoint } from '../../../electron/providers/contract.ts'
import { eventually } from '../../support/eventually.ts'
import { numbered } from '../../support/names.ts'
import type { Behaviour } from '../behaviour.ts'
import { browse, ctx, sendAll, startTap, take } from '../harness.ts'
import { codesOf, outgoing } from '../messages.ts'
import type { Target } from '../target.ts'

const TEXTS = [
  '{"orderId":9007199254740993,"price":19.90,"n":1E3,"z":-0.0}',
  '{"state":"open","10":"x","2":"y","state":"shut"}',
  '"{\\"kind\\":\\"ping\\"}"',
  '\uFEFF Müller & <Nord> 東京\r\n',
  'x'.repeat(200_000),
].map((text) => Buffer.from(text))
const BINARY = [Buffer.from('CJYBAP/+gMMoDQo=', 'base64'), Buffer.alloc(0), Buffer.from('📦\0')]

const hex = (bodies: Uint8Array[]) => bodies.map((body) => Buffer.from(body).toString('hex')).sort()
const byName = (headers) => headers.toSorted((a, b) => a.name.localeCompare(b.name))

/** Sees what `send` sends, by whichever way the endpoint is read. */
async function observe(endpoint: Endpoint, count: number, send: () => Promise<unknown>) {
  const tap = endpoint.browse || endpoint.receive ? undefined : await startTap(endpoint)
  await send()
  if (tap) await eventually(() => tap.messages.length).toBe(count)
  return (
    tap?.messages ?? (endpoint.browse ? browse(endpoint) : (await take(endpoint, count)).map(({ message }) => message))
  )
}

function bodyBehaviours(kind: string, all: Buffer[], needs: Behaviour['needs']): Behaviour[] {
  const carriedBy = ({ cannotCarry }: Target) => all.filter((body) => !cannotCarry?.test(String(body)))
  return [
    {
      name: `${kind} bodies are read byte for byte`,
      needs,
      async run({ endpoint, fixture, name, target }) {
        const bodies = carriedBy(target)
        const seen = await observe(endpoint, bodies.length, () => fixture.seed(name, bodies))
        expect(hex(seen.map(({ body }) => body))).toEqual(hex(bodies))
      },
    },
    {
      name: `${kind} bodies are sent byte for byte`,
      needs: [...needs, 'publish'],
      async run({ endpoint, fixture, name, target }) {
        const bodies = carriedBy(target)
        await sendAll(endpoint, bodies)
        expect(hex(await fixture.drain(name))).toEqual(hex(bodies))
      },
    },
  ]
}

export const fidelity: Behaviour[] = [
  ...bodyBehaviours('text', TEXTS, []),
  ...bodyBehaviours('binary and empty', BINARY, ['binary']),
  {
    name: 'typed headers survive a send and a copy',
    needs: ['publish'],
    async run({ endpoint, target, fixture, open, name }) {
      const [first] = await observe(endpoint, 1, () =>
        endpoint.publish.send([outgoing('a', { headers: target.headers })], ctx),
      )
      expect(byName(first.headers)).toEqual(byName(target.headers))
      const other = await open(await fixture.create(`${name.replace(/\W/g, '')}-copy`))
      const adapted = other.publish.adapt(first, target.provider)
      expect(adapted).toMatchObject({ ok: true, losses: [] })
      const [copy] = await observe(other, 1, () => other.publish.send([adapted.outgoing], ctx))
      expect(byName(copy.headers)).toEqual(byName(target.headers))
    },
  },
  {
    name: 'a bad message fails alone',
    needs: ['publish'],
    async run({ endpoint, remaining }) {
      const bad = outgoing('bad', { properties: [{ name: 'noSuchProperty', type: 'string', value: 'x' }] })
      expect(codesOf(await endpoint.publish.send([outgoing('a'), bad, outgoing('b')], ctx))).toEqual([
        'ok',
        'invalid-input',
        'ok',
      ])
      expect(await remaining()).toEqual(['a', 'b'])
    },
  },
  {
    name: 'a send that cannot reach the server is never reported as sent',
    needs: ['publish'],
    async run({ endpoint, proxy, remaining }) {
      proxy.cut()
      expect(await endpoint.publish.send([outgoing('lost')], ctx)).toMatchObject([{ ok: false }])
      expect(await remaining()).toEqual([])
    },
  },
  {
    name: 'sends keep their order',
    needs: ['publish', 'ordered'],
    async run({ endpoint, fixture, name }) {
      await sendAll(endpoint, numbered(250))
      expect((await fixture.drain(name)).map(String)).toEqual(numbered(250))
    },
  },
]
