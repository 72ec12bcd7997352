import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/shallow'
import type { Gap } from '../../../shared/model/message.ts'
import { formatClock, formatLongTime, plural } from '../../lib/format.ts'
import { Notice } from '../../ui/Notice.tsx'
import type { CaptureProps } from '../workspace/session.ts'

const GAPS_SHOWN = 3

/** Whatever keeps the table from being the whole truth. */
export function ReadNotices({ session, capture }: CaptureProps): ReactNode {
  const { log } = session.reader
  const notes = useStore(log, (state) => state.notes)
  const gaps = useStore(capture.store, (state) => state.gaps)
  const cutShort = useStore(capture.store, (state) => state.cutShort)
  const lost = useStore(
    capture.store,
    useShallow(({ leases }) => leases.filter(({ state }) => state === 'lost').map(({ reason = '' }) => reason)),
  )
  const cost = useStore(session.store, (state) => state.view?.peek?.cost)
  // A tail says that it is resuming before it finds that it cannot.
  const expired = useStore(session.reader.task.store, ({ problem }) => problem?.code === 'position-expired')
  // The status bar already states the cost.
  const otherNotes = notes.filter((note) => note !== cutShort && note !== cost)

  return (
    <div className="notices">
      {cutShort && <Notice tone="warning" title="This list may not be complete" points={[cutShort]} />}
      {lost.length > 0 && (
        <Notice
          tone="warning"
          title={`The hold on ${plural(lost.length, 'message')} was lost`}
          points={lost.filter(Boolean)}
        >
          <p>The broker still has them. Receive again to settle them.</p>
        </Notice>
      )}
      {gaps.length > 0 && (
        <Notice
          tone="warning"
          title={`${plural(gaps.length, 'gap')} in this feed${gaps.length > GAPS_SHOWN ? ', the latest first' : ''}`}
          points={gaps.slice(0, GAPS_SHOWN).map(describeGap)}
          onDismiss={() => capture.store.setState({ gaps: [] })}
        />
      )}
      {otherNotes.length > 0 && !expired && (
        <Notice points={otherNotes} onDismiss={() => log.setState({ notes: [] })} />
      )}
    </div>
  )
}

function describeGap({ from, to, missed, reason }: Gap): string {
  const count = missed === undefined ? '' : `, ${plural(missed, 'message')} missed`
  return `From ${formatLongTime(from)} to ${formatClock(to)}${count}: ${reason}`
}
