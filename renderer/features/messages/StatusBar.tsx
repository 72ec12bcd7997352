import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { formatCount, plural } from '../../lib/format.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Checkbox } from '../../ui/fields.tsx'
import { settle } from '../leases/lease-actions.ts'
import type { CaptureProps } from '../workspace/session.ts'
import { isHeld } from './capture.ts'

interface StatusBarProps extends CaptureProps {
  readonly live: boolean
  readonly following: boolean
  readonly onFollow: (following: boolean) => void
}

export function StatusBar({ session, capture, live, following, onFollow }: StatusBarProps): ReactNode {
  const { total, matched, leases } = useStore(capture.store)
  const { running, count } = useStore(session.reader.task.store)
  const summary = useStore(session.reader.log, (log) => log.summary?.summary)
  const peeked = useStore(session.reader.log, (log) => log.command === 'messages.peek')
  const cost = useStore(session.store, (state) => state.view?.peek?.cost)
  const held = leases.filter(isHeld)
  const scanning = running && !live
  const remark = scanning
    ? `Reading… ${count ? formatCount(count.done) : ''}${count?.total ? ` of about ${formatCount(count.total)}` : ''}`
    : [summary, peeked && cost].filter(Boolean).join(' ')

  return (
    <div className="foot-bar status-bar">
      <strong className="numeric" data-testid="message-count">
        {matched === total ? '' : `${formatCount(matched)} of `}
        {plural(total, 'message')}
      </strong>
      {live && <Badge tone="good">live</Badge>}
      <span className="clip grow muted" title={remark}>
        {remark}
      </span>
      {scanning && count?.total ? <progress aria-label="Reading" value={count.done} max={count.total} /> : null}
      {held.length > 0 && (
        <button type="button" className="link numeric" onClick={() => settle(session, held, 'release')}>
          Release all {formatCount(held.length)} held
        </button>
      )}
      {live && <Checkbox label="Follow new messages" value={following} onChange={onFollow} />}
    </div>
  )
}
