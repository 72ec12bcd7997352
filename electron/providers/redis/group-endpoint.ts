import { Failure } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import { settingRows, table } from '../common/details.ts'
import { invalid } from '../common/failures.ts'
import { upTo } from '../common/log-reading.ts'
import { type Entry, entryMessage, type Stream } from '../common/redis/stream.ts'
import { durationText } from '../common/time.ts'
import type { Action, Endpoint } from '../contract.ts'
import { diagnoseGroups } from './diagnose.ts'
import { type Group, groupStats, groupsOf, infoRecords } from './groups.ts'
import { pendingEntries } from './pending.ts'

async function* pendingMessages(stream: Stream, group: string): AsyncIterable<Message[]> {
  for await (const page of pendingEntries(stream, group)) {
    yield await Promise.all(
      page.map(async ({ id, consumer, idleMs, deliveries }) => {
        const [entry] = await stream.link.call<Entry[]>('XRANGE', stream.key, id, id)
        const message = entryMessage(entry ?? [Buffer.from(id), []], stream.bodyFields)
        return {
          ...message,
          deliveries,
          redelivered: deliveries > 1,
          unreadable: entry ? message.unreadable : 'It is still pending, but has been deleted from the stream.',
          native: { ...message.native, group, consumer, idleMs },
        }
      }),
    )
  }
}

function pendingActions({ link, key }: Stream, group: string): Action[] {
  return [
    {
      name: 'claim',
      label: 'Claim',
      effect: 'write',
      fields: [{ name: 'consumer', label: 'For the consumer', type: 'string' }],
      async run({ id = '', native }, { consumer }) {
        if (!consumer) throw invalid('A claim needs a consumer.', 'Name the one that is to own it.')
        // The idle time that was seen guards against taking it from a consumer that has claimed it since.
        const claimed = await link.call<Buffer[]>('XCLAIM', key, group, consumer, Number(native.idleMs), id, 'JUSTID')
        if (claimed.length === 0)
          throw new Failure('not-found', 'It is no longer pending, or has been claimed since.', 'Peek again.')
      },
    },
    {
      name: 'acknowledge',
      label: 'Acknowledge',
      effect: 'write',
      fields: [],
      async run({ id = '' }) {
        if ((await link.call<number>('XACK', key, group, id)) === 0)
          throw new Failure('not-found', 'It is no longer pending.', 'Peek again.')
      },
    },
  ]
}

/** A group's pending entries. Reading them joins nothing, and changes no count or idle time. */
export function groupEndpoint(stream: Stream, name: string): Endpoint {
  const current = async (): Promise<Group[]> => (await groupsOf(stream)).filter((group) => group.name === name)
  return {
    name: `${stream.key}/${name}`,
    kind: 'subscription',
    browse: {
      positioned: false,
      from(_start, { max }, { signal, note }) {
        note('These are the group’s pending entries. Those that it has not been given yet are in the stream.')
        return upTo(max, pendingMessages(stream, name), signal)
      },
    },
    actions: pendingActions(stream, name),
    stats: async () => (await current()).map(groupStats)[0] ?? {},
    diagnose: async (evidence) => diagnoseGroups(stream, await current(), evidence),
    async describe() {
      const [[group], consumers] = await Promise.all([current(), infoRecords(stream, 'CONSUMERS', name)])
      const rows = consumers.map((each) => [
        each.get('name'),
        each.get('pending'),
        durationText(Number(each.get('idle')) / 1_000),
      ])
      return {
        settings: settingRows({ 'Last delivered': group?.lastDelivered }),
        tables: [table('Consumers', ['Name', 'Pending', 'Idle'], rows)],
        routes: [{ from: stream.key, to: `${stream.key}/${name}`, kind: 'subscription' }],
      }
    },
  }
}
