import type { Message, Start } from '../../../shared/model/message.ts'
import { anchoredTime, type PartitionStart, positionExpired, startIn, timeAnchor, upTo } from '../common/log-reading.ts'
import type { Browse, BrowseOptions, ReadCtx } from '../contract.ts'
import { parseReplayId, replayIdText } from './message.ts'
import type { Org } from './org.ts'
import { type Subscription, subscribe } from './subscribe.ts'

const EVERYTHING = { from: 'EARLIEST', max: Number.POSITIVE_INFINITY, follow: false } as const

/** Where to begin for a start that the API cannot express: just after the event before the first one wanted. */
async function search(
  org: Org,
  topicName: string,
  start: Extract<PartitionStart, { kind: 'time' | 'last' | 'position' }>,
  ctx: ReadCtx,
): Promise<string | undefined> {
  ctx.note("Finding that start reads the events before it, which count toward the org's allocation.")
  const positions: string[] = []
  for await (const messages of subscribe(org, { topicName, ...EVERYTHING }, ctx)) {
    for (const { position = '', sentAt = 0 } of messages) {
      const isFirst =
        start.kind === 'time' ? sentAt >= start.at : start.kind === 'position' && position === start.position
      if (isFirst) return positions.at(-1)
      positions.push(position)
    }
  }
  ctx.signal.throwIfAborted()
  if (start.kind === 'position')
    throw positionExpired(`No event of the last 72 hours has the replay ID ${start.position}.`)
  return positions.at(start.kind === 'last' ? -start.count - 1 : -1)
}

/** The anchor is absent for the earliest event, which is where a resumed read begins anyway. */
async function anchorOf(org: Org, topicName: string, start: PartitionStart, ctx: ReadCtx): Promise<string | undefined> {
  if (start.kind === 'earliest') return undefined
  if (start.kind === 'latest') return timeAnchor(Date.now())
  if (start.kind === 'after') return start.position
  if (start.kind === 'position') parseReplayId(start.position)
  return search(org, topicName, start, ctx)
}

async function* read(
  org: Org,
  topicName: string,
  given: Start,
  options: BrowseOptions,
  ctx: ReadCtx,
): AsyncIterable<Message[]> {
  const start = startIn(given, '')
  if (start.kind === 'latest' && !options.follow) return
  const anchor = await anchorOf(org, topicName, start, ctx)
  const since = anchoredTime(anchor ?? '')
  let from: Subscription['from'] = 'EARLIEST'
  if (anchor) from = since === undefined ? parseReplayId(anchor) : 'LATEST'
  // Replaying 72 hours to find the place, unasked, could use up the allocation of the org's real subscribers.
  if (since !== undefined && start.kind === 'after') {
    const [then, now] = [since, Date.now()].map((at) => new Date(at).toJSON())
    ctx.note(
      `Salesforce had given no replay ID yet, so events between ${then} and ${now} may be missed. Start at that time to find them.`,
    )
  }
  yield* subscribe(
    org,
    {
      topicName,
      from,
      max: options.max,
      follow: options.follow,
      onListening: () => options.onAnchored?.(anchor ? { '': anchor } : {}),
      onQuiet: (replayId) => options.onAdvanced?.({ '': replayIdText(replayId) }),
    },
    ctx,
  )
}

export function topicBrowse(org: Org, topicName: string): Browse {
  return {
    positioned: true,
    from: (start, options, ctx) => upTo(options.max, read(org, topicName, start, options, ctx), ctx.signal),
  }
}
