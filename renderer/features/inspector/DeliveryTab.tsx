import type { ReactNode } from 'react'
import type { MessageView } from '../../../shared/model/capture.ts'
import type { LeaseView } from '../../../shared/model/lease.ts'
import { formatLongTime, formatUtcTime, localZone } from '../../lib/format.ts'
import { Private } from '../../ui/Private.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { Facts } from '../../ui/tables.tsx'
import { Hold } from '../leases/Hold.tsx'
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
