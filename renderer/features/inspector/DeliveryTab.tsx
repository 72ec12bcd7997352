import { Copy, Eye, EyeOff } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { MessageView } from '../../../shared/model/capture.ts'
import { MASK } from '../../../shared/model/connection.ts'
import type { LeaseView } from '../../../shared/model/lease.ts'
import { run } from '../../lib/bridge.ts'
import { formatLongTime, formatUtcTime, localZone } from '../../lib/format.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Checkbox } from '../../ui/fields.tsx'
import { Private } from '../../ui/Private.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { copyText, orToast } from '../../ui/Toasts.tsx'
import { Facts } from '../../ui/tables.tsx'
import { LeaseBadge } from '../messages/LeaseBadge.tsx'
import { extend } from '../messages/lease-actions.ts'
import type { Session } from '../workspace/session.ts'

interface DeliveryTabProps {
  readonly session: Session
  readonly message: MessageView
  readonly lease: LeaseView | undefined
}

const code = (text: string | undefined) => text && <code>{text}</code>

export function DeliveryTab({ session, message, lease }: DeliveryTabProps): ReactNode {
  const { sentAt, redelivered, deadLetter, key } = message
  return (
    <Scrolling label="Delivery facts" className="page">
      <Facts
        facts={[
          ['Message id', code(message.id) ?? 'none'],
          ['Key', key === undefined ? undefined : <Private key="key">{code(key)}</Private>],
          ['Sent', sentAt === undefined ? undefined : <Moment key="sent" at={sentAt} />],
          ['Receive count', message.receiveCount],
          ['Redelivered', redelivered === undefined ? undefined : redelivered ? 'yes' : 'no'],
          ['Correlation id', code(message.correlationId)],
          ['Group', code(message.groupId)],
          ['Partition', code(message.partition)],
          ['Position', code(message.position)],
          ['Dead letter from', deadLetter?.origin],
          ['Reason', deadLetter?.reason],
          ['Times dead', deadLetter?.count],
          ['Died', deadLetter?.at === undefined ? undefined : <Moment key="died" at={deadLetter.at} />],
        ]}
      />
      {lease && <Hold key={lease.id} session={session} lease={lease} />}
    </Scrolling>
  )
}

function Moment({ at }: { readonly at: number }): ReactNode {
  return (
    <>
      <div>{formatLongTime(at)}</div>
      {localZone !== 'UTC' && <small>{`${localZone}; ${formatUtcTime(at)}`}</small>}
    </>
  )
}

function Hold({ session, lease }: { readonly session: Session; readonly lease: LeaseView }): ReactNode {
  const [handle, setHandle] = useState<string>()
  const [seconds, setSeconds] = useState('60')
  const reveal = async () => (await orToast(run('leases.reveal', { lease: lease.id })))?.value

  return (
    <section className="card stack" aria-label="Hold">
      <div className="row">
        <LeaseBadge lease={lease} />
        <small>
          {lease.reason ??
            (lease.timer === 'broker' ? "The broker's visibility timeout" : "Queuelens's own hold timer")}
        </small>
      </div>
      {lease.state === 'held' && (
        <>
          <div className="row">
            <span className="muted">{lease.handleKind}</span>
            <code className="grow handle" data-testid="handle">
              {handle ? <Private>{handle}</Private> : MASK}
            </code>
            <IconButton
              label={handle ? 'Hide the handle' : 'Reveal the handle'}
              icon={handle ? EyeOff : Eye}
              onClick={async () => setHandle(handle ? undefined : await reveal())}
            />
            <IconButton
              label="Copy the handle"
              icon={Copy}
              onClick={() => reveal().then((value) => (value ? copyText(value, 'the handle') : undefined))}
            />
          </div>
          <form
            className="row"
            onSubmit={(event) => {
              event.preventDefault()
              void extend(session, [lease], { seconds: Number(seconds) })
            }}
          >
            <Button type="submit">Hold for</Button>
            <input
              className="seconds"
              type="number"
              min={1}
              required
              aria-label="Seconds to hold for"
              value={seconds}
              onChange={(event) => setSeconds(event.target.value)}
            />
            seconds from now
          </form>
          <Checkbox
            label="Extend automatically"
            value={lease.autoExtend}
            onChange={(autoExtend) => extend(session, [lease], { autoExtend })}
          />
        </>
      )}
    </section>
  )
}
