import { MousePointerClick } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { create, useStore } from 'zustand'
import { useShallow } from 'zustand/shallow'
import { formatCount } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Empty } from '../../ui/Empty.tsx'
import { Loading } from '../../ui/Loading.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { Tabs } from '../../ui/Tabs.tsx'
import type { CaptureProps } from '../workspace/session.ts'
import { BodyTab } from './BodyTab.tsx'
import { DeliveryTab } from './DeliveryTab.tsx'
import { HeadersTab } from './HeadersTab.tsx'
import { InputTab } from './InputTab.tsx'
import './inspector.css'

type InspectorTab = 'input' | 'body' | 'headers' | 'delivery'

/** The tab stays the same from message to message, and from queue to queue. */
const useTab = create<InspectorTab>(() => 'input')

export function Inspector({ session, capture }: CaptureProps): ReactNode {
  const tab = useTab()
  const row = useStore(capture.selection.store, (state) => state.cursor?.row)
  const lease = useStore(capture.store, ({ leases }) => leases.find((candidate) => candidate.row === row))
  const preferences = useStore(session.store, (state) => state.view?.preferences)
  const presentation = useStore(
    session.store,
    useShallow(() => session.presentation()),
  )

  // A message reads differently once its lease has ended, or its destination has another schema or decoder.
  const version = useMemo(() => [lease?.state, preferences], [lease?.state, preferences])
  const input = row === undefined ? undefined : { capture: capture.id, row, ...presentation }
  const { value: message, problem, reload } = useQuery('captures.message', input, version)

  if (row === undefined) {
    return (
      <Empty icon={MousePointerClick} title="No message is open">
        Choose one in the list to see it as a trigger would.
      </Empty>
    )
  }
  return (
    <section className="column inspector" aria-label="Inspector">
      <div className="inspector-bar">
        <Tabs
          label="Parts of the message"
          current={tab}
          onChange={(id) => useTab.setState(id, true)}
          tabs={[
            { id: 'input', label: 'Input' },
            { id: 'body', label: 'Body' },
            { id: 'headers', label: 'Headers', count: message?.headers.length },
            { id: 'delivery', label: 'Delivery' },
          ]}
        />
        <small className="numeric">#{formatCount((message?.row ?? row) + 1)}</small>
      </div>
      <div className="notices">
        <ProblemNotice problem={problem} onRetry={reload} />
      </div>
      {!message && !problem && <Loading>Opening the message…</Loading>}
      {message && tab === 'input' && <InputTab session={session} capture={capture} message={message} />}
      {message && tab === 'body' && <BodyTab capture={capture} message={message} />}
      {message && tab === 'headers' && <HeadersTab message={message} />}
      {message && tab === 'delivery' && <DeliveryTab session={session} message={message} lease={lease} />}
    </section>
  )
}
