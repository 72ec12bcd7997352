import type { ParsedInput } from '../../../shared/commands/index.ts'
import { Failure, isFailure, PASSING_FAULTS } from '../../../shared/model/errors.ts'
import type { Message, Start } from '../../../shared/model/message.ts'
import type { BrowseOptions, Endpoint } from '../../providers/contract.ts'
import { pause } from '../../support/pause.ts'
import { type Call, confirm, note } from '../call.ts'
import { openPlace } from '../places.ts'
import { isReadOnly } from '../policy.ts'
import { Bookmark } from './bookmark.ts'
import type { Read } from './read.ts'

const LONGEST_RETRY_MS = 10_000

interface Feed {
  deliver(messages: readonly Message[]): Promise<void>
  listening(): void
  readonly bookmark: Bookmark
}

/** Follows a log or a live feed until cancelled, through any number of dropped connections. */
export async function tail(call: Call, read: Read, input: ParsedInput<'messages.tail'>): Promise<void> {
  const { opened, tally, picker } = read
  const isLog = opened.endpoint.browse?.positioned === true
  announce(call, read, input.start)
  const bookmark = new Bookmark(call.services.store, opened, { resumes: !input.start })
  if (bookmark.isFromEarlierRun && bookmark.canResume) tally.note('Resuming where the last tail left off.')

  let outage = bookmark.isFromEarlierRun && !bookmark.canResume ? 'Nothing was listening.' : undefined
  let failures = 0
  let listeningSince: number | undefined
  const feed: Feed = {
    bookmark,
    listening() {
      if (outage && !bookmark.canResume) {
        call.report({ type: 'gap', gap: { from: bookmark.listenedAt, to: Date.now(), reason: outage } })
      }
      outage = undefined
      listeningSince = Date.now()
      bookmark.save()
      call.report({ type: 'listening' })
    },
    async deliver(messages) {
      const before = tally.examined
      const picked = messages.filter(picker.takes)
      if (picked.length > 0) await read.put(picked)
      tally.progress()
      bookmark.pass(messages.slice(0, tally.examined - before))
    },
  }

  let endpoint: Endpoint | undefined = opened.endpoint
  while (!call.signal.aborted && picker.wanted() > 0) {
    try {
      endpoint ??= (await openPlace(call, input)).endpoint
      const start: Start =
        listeningSince || bookmark.isFromEarlierRun ? bookmark.start : (input.start ?? { kind: 'latest' })
      await (isLog ? followLog(endpoint, read, feed, start) : followTap(call, endpoint, read, feed))
      break
    } catch (error) {
      if (call.signal.aborted) break
      if (!isFailure(error, ...PASSING_FAULTS) || !listeningSince) throw error
      if (!outage) {
        // A server that accepts and hangs up at once is not asked again at full speed.
        if (Date.now() - listeningSince > LONGEST_RETRY_MS) failures = 0
        bookmark.save()
        note(call, `${error.message} Reconnecting.`)
      }
      outage ??= error.message
      endpoint = undefined
      await pause(Math.min(250 * 2 ** failures++, LONGEST_RETRY_MS), call.signal)
    }
  }
  if (listeningSince && !outage) bookmark.save()
}

function announce(call: Call, { opened, tally }: Read, start: Start | undefined): void {
  const { browse, tap, kind, name } = opened.endpoint
  if (browse?.positioned) return
  if (!tap) {
    throw new Failure(
      'unsupported',
      `The ${kind} ${name} cannot be followed without taking its messages.`,
      'Peek at it, or watch it.',
    )
  }
  if (start && start.kind !== 'latest') {
    throw new Failure(
      'unsupported',
      `The ${kind} ${name} keeps no past messages to start from.`,
      'Leave the start out.',
    )
  }
  if (!tap.creates) return
  if (isReadOnly(call.caller, opened.connection) || opened.connection.environment === 'production') {
    confirm(call, `Tap ${name} on ${opened.connection.name}?`, [tap.creates])
  }
  tally.note(tap.creates)
}

async function followLog(endpoint: Endpoint, { tally, picker }: Read, feed: Feed, start: Start): Promise<void> {
  const onAnchored = (anchors: Readonly<Record<string, string>>): void => {
    feed.bookmark.anchor(anchors)
    feed.listening()
  }
  const options: BrowseOptions = {
    max: Number.POSITIVE_INFINITY,
    follow: true,
    onAnchored,
    onAdvanced: (positions) => feed.bookmark.advance(positions),
  }
  for await (const messages of endpoint.browse?.from(start, options, tally) ?? []) {
    await feed.deliver(messages)
    if (picker.wanted() <= 0) return
  }
}

async function followTap(call: Call, endpoint: Endpoint, { tally, picker }: Read, feed: Feed): Promise<void> {
  let isListening = false
  for await (const item of endpoint.tap?.listen(tally, feed.bookmark.positions['']) ?? []) {
    if (!isListening) feed.listening()
    isListening = true
    if (Array.isArray(item)) await feed.deliver(item)
    else call.report({ type: 'gap', gap: item })
    if (picker.wanted() <= 0) return
  }
}
