import { Eye, MailOpen, Radio, SearchX, SendHorizontal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import { plural } from '../../lib/format.ts'
import { useRunning } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { Loading } from '../../ui/Loading.tsx'
import { Split } from '../../ui/Split.tsx'
import { FilterBar } from '../filter/FilterBar.tsx'
import { Inspector } from '../inspector/Inspector.tsx'
import { ReadNotices } from '../reading/ReadNotices.tsx'
import { SelectionBar } from '../selection/SelectionBar.tsx'
import type { CaptureProps, Session } from '../workspace/session.ts'
import type { Capture } from './capture.ts'
import { MessageTable } from './MessageTable.tsx'
import { StatusBar } from './StatusBar.tsx'
import './messages.css'

export function MessagesTab({ session }: { readonly session: Session }): ReactNode {
  const capture = useStore(session.store, (state) => state.capture)
  return capture ? <Messages key={capture.id} session={session} capture={capture} /> : <NothingRead session={session} />
}

function Messages({ session, capture }: CaptureProps): ReactNode {
  const anyRead = useStore(capture.store, (state) => state.total > 0)
  const anyMatched = useStore(capture.store, (state) => state.matched > 0)
  const reading = useRunning(session.reader.task)
  const listening = useStore(session.reader.log, (log) => Boolean(log.listening) || log.command === 'watches.run')
  const [following, setFollowing] = useState(true)
  const live = reading && listening

  return (
    <>
      <ReadNotices session={session} capture={capture} />
      {anyRead ? (
        <Split name="message list" firstSize="60%" minimums={[450, 300]}>
          <section className="column" aria-label="Message list">
            <FilterBar session={session} capture={capture} />
            {anyMatched ? (
              <MessageTable session={session} capture={capture} following={live && following} onFollow={setFollowing} />
            ) : (
              <NoMatch capture={capture} />
            )}
            <SelectionBar session={session} capture={capture} />
          </section>
          <Inspector session={session} capture={capture} />
        </Split>
      ) : (
        <Empty icon={reading ? Radio : MailOpen} title={reading ? 'Waiting for messages' : 'No messages came'}>
          {reading
            ? 'They appear here as they arrive. Send one to see it come through.'
            : 'They may be in flight or delayed, or none matched. Send one, or open Diagnose to see why.'}
        </Empty>
      )}
      <StatusBar session={session} capture={capture} live={live} following={following} onFollow={setFollowing} />
    </>
  )
}

function NothingRead({ session }: { readonly session: Session }): ReactNode {
  const view = useStore(session.store, (state) => state.view)
  if (useRunning(session.reader.task)) return <Loading>Reading…</Loading>
  if (view?.peek) {
    return (
      <Empty icon={Eye} title="Nothing has been read yet">
        Choose Peek to see what is here. {view.peek.cost}
      </Empty>
    )
  }
  if (view?.tail) {
    return (
      <Empty icon={Radio} title="Messages pass through here and are not stored">
        Choose Tail to follow them live. {view.tail.creates}
      </Empty>
    )
  }
  return (
    <Empty icon={SendHorizontal} title="This destination cannot be read">
      Send to it, or see in Details where its messages go.
    </Empty>
  )
}

function NoMatch({ capture }: { readonly capture: Capture }): ReactNode {
  const { total, searching } = useStore(capture.store)
  if (searching) return <Loading>Searching {plural(total, 'message')}…</Loading>
  return (
    <Empty
      icon={SearchX}
      title="No message matches"
      action={<Button onClick={capture.clearFilter}>Clear the filter</Button>}
    >
      The filter looks at the {plural(total, 'message')} read so far. Change it, or read more.
    </Empty>
  )
}
