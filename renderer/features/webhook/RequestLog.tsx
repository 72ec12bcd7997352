import { Copy, Webhook } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { formatClock, localZone } from '../../lib/format.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button, IconButton } from '../../ui/Button.tsx'
import { copyText } from '../../ui/clipboard.ts'
import { Empty } from '../../ui/Empty.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { DataTable } from '../../ui/tables.tsx'
import type { Session } from '../workspace/session.ts'

const SUBSCRIPTION = {
  none: { tone: 'neutral', label: 'not subscribed' },
  pending: { tone: 'warning', label: 'pending' },
  confirmed: { tone: 'good', label: 'confirmed' },
} as const

export function RequestLog({
  session,
  url,
}: {
  readonly session: Session
  readonly url: string | undefined
}): ReactNode {
  const { requests, subscription = 'none' } = useStore(session.reader.log)
  const subscribed = subscription !== 'none'
  const rows = requests.map(({ at, type, accepted, verdict, status }) => [
    formatClock(at),
    type,
    <span key="verdict">
      <Badge tone={accepted ? 'good' : 'bad'}>{accepted ? 'accepted' : 'refused'}</Badge> {verdict}
    </span>,
    status,
  ])

  return (
    <>
      {url && (
        <div className="toolbar">
          <code className="clip" data-testid="webhook-url">
            {url}
          </code>
          <IconButton label="Copy the URL" icon={Copy} onClick={() => copyText(url, 'the URL')} />
          <span className="grow" />
          <Badge tone={SUBSCRIPTION[subscription].tone}>{SUBSCRIPTION[subscription].label}</Badge>
          <Button onClick={() => session.work.run('webhook.control', { ...session.place, subscribed: !subscribed })}>
            {subscribed ? 'Unsubscribe' : 'Subscribe'}
          </Button>
        </div>
      )}
      {rows.length > 0 ? (
        <Scrolling label="Request log" className="page">
          <DataTable label="Requests" columns={[`Time (${localZone})`, 'Type', 'Verdict', 'Status']} rows={rows} />
        </Scrolling>
      ) : (
        <Empty icon={Webhook} title={url ? 'No request has come yet' : 'Receive notifications over HTTP'}>
          {url ? 'Subscribe this URL to the topic, then publish.' : 'Start listening to get a callback URL.'} Every
          request is listed with its verdict, and accepted messages appear under Messages.
        </Empty>
      )}
    </>
  )
}
