import type { ParsedInput } from '../../../shared/commands/index.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Message, Start } from '../../../shared/model/message.ts'
import type { Endpoint } from '../../providers/contract.ts'
import { pause } from '../../support/pause.ts'
import { type Call, confirm } from '../call.ts'
import { openPlace } from '../places.ts'
import { isReadOnly } from '../policy.ts'
import type { Read } from './read.ts'

const LONGEST_RETRY_MS = 10_000

/** Where a tail had got to. */
interface Bookmark {
  readonly positions: Record<string, string>
  /** When it was last known to be listening. */
  at: number
}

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
  const bookmarks = call.services.store.documents<Bookmark>('tail')
  const saved = input.start ? undefined : bookmarks.get(opened.key)
  const bookmark: Bookmark = { positions: saved?.positions ?? {}, at: saved?.at ?? 0 }
  const hasPositions = isLog || opened.endpoint.tap?.resumes === true
  const canResume = (): boolean => isLog || Object.keys(bookmark.positions).length > 0
  if (saved && canResume()) tally.note('Resuming where the last tail left off.')

  let outage = saved && !canResume() ? 'Nothing was listening.' : undefined
  let failures = 0
  let listeningSince: number | undefined
  let savedAt = 0
  const feed: Feed = {
    bookmark,
    listening() {
      if (outage && !canResume())
        call.report({ type: 'gap', gap: { from: bookmark.at, to: Date.now(), reason: outage } })
      outage = undefined
      listeningSince = Date.now()
      bookmarks.set(opened.key, { ...bookmark, at: Date.now() })
      call.report({ type: 'listening' })
    },
    async deliver(messages) {
      const before = tally.examined
      const picked = messages.filter(picker.takes)
      if (picked.length > 0) await read.put(picked)
      tally.progress()
      const seen = messages.slice(0, tally.examined - before)
      if (hasPositions)
        for (const { partition = '', position } of seen)
          if (position !== undefined) bookmark.positions[partition] = position
      // A log's place is saved after every batch, so that even a crash repeats no position.
      if (!hasPositions && Date.now() - savedAt < 1_000) return
      savedAt = Date.now()
      bookmarks.set(opened.key, { ...bookmark, at: savedAt })
    },
  }

  let endpoint: Endpoint | undefined = opened.endpoint
  while (!call.signal.aborted && picker.wanted() > 0) {
    try {
      endpoint ??= (await openPlace(call, input)).endpoint
      // A partition that was empty, or appeared while we were away, is new in its entirety.
      const start: Start =
        listeningSince || saved
          ? { kind: 'after', positions: { ...bookmark.positions }, otherwise: { kind: 'earliest' } }
          : (input.start ?? { kind: 'latest' })
      await (isLog ? followLog(endpoint, read, feed, start) : followTap(call, endpoint, read, feed))
      break
    } catch (error) {
      const isDropped = error instanceof Failure && ['unreachable', 'timeout', 'throttled'].includes(error.code)
      if (call.signal.aborted) break
      if (!isDropped || !listeningSince) throw error
      if (!outage) {
        // A server that accepts and hangs up at once is not asked again at full speed.
        if (Date.now() - listeningSince > LONGEST_RETRY_MS) failures = 0
        bookmark.at = Date.now()
        call.report({ type: 'note', text: `${error.message} Reconnecting.` })
      }
      outage ??= error.message
      endpoint = undefined
      await pause(Math.min(250 * 2 ** failures++, LONGEST_RETRY_MS), call.signal)
    }
  }
  if (listeningSince) bookmarks.set(opened.key, { ...bookmark, at: outage ? bookmark.at : Date.now() })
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
  const { positions } = feed.bookmark
  const onAnchored = (anchors: Readonly<Record<string, string>>): void => {
    Object.assign(positions, { ...anchors, ...positions })
    feed.listening()
  }
  for await (const messages of endpoint.browse?.from(
    start,
    { max: Number.POSITIVE_INFINITY, follow: true, onAnchored },
    tally,
  ) ?? []) {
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
