import { CircleSlash } from 'lucide-react'
import { Activity, type ReactNode, useEffect } from 'react'
import { useStore } from 'zustand'
import { useActions } from '../../lib/actions.ts'
import { useRunning } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { loadEditor } from '../../ui/editor/Editor.tsx'
import { Loading } from '../../ui/Loading.tsx'
import { type Tab, Tabs } from '../../ui/Tabs.tsx'
import { DetailsTab } from '../details/DetailsTab.tsx'
import { DiagnosisTab } from '../diagnosis/DiagnosisTab.tsx'
import { MessagesTab } from '../messages/MessagesTab.tsx'
import { ReadButtons } from '../reading/ReadButtons.tsx'
import { ReadStatus } from '../reading/ReadStatus.tsx'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import { WatchTab } from '../watch/WatchTab.tsx'
import { WebhookTab } from '../webhook/WebhookTab.tsx'
import type { DestinationProps, Session, WorkspaceTab } from './session.ts'
import { WorkspaceHeader } from './WorkspaceHeader.tsx'
import './workspace.css'

export default function Workspace({ session }: { readonly session: Session }): ReactNode {
  const view = useStore(session.store, (state) => state.view)
  // The editor loads while the user is still deciding what to read.
  useEffect(() => void requestIdleCallback(loadEditor), [])
  return (
    <>
      <WorkspaceHeader session={session} view={view} />
      {view && <Opened session={session} view={view} />}
      {!view && !session.copyOf && <Opening session={session} />}
      {session.copyOf && (
        <>
          <div className="notices">
            <TaskStatus task={session.work} doing="Working" />
          </div>
          <MessagesTab session={session} />
        </>
      )}
    </>
  )
}

function Opening({ session }: { readonly session: Session }): ReactNode {
  const running = useRunning(session.opening)
  return (
    <>
      <div className="notices">
        <TaskStatus task={session.opening} />
      </div>
      {running ? (
        <Loading>Opening…</Loading>
      ) : (
        <Empty icon={CircleSlash} title="Not open" action={<Button onClick={session.open}>Try again</Button>}>
          Check the name and the connection, or choose another destination.
        </Empty>
      )}
    </>
  )
}

function Opened({ session, view }: DestinationProps): ReactNode {
  const tab = useStore(session.store, (state) => state.tab)
  const tabs: Tab<WorkspaceTab>[] = [
    { id: 'messages', label: 'Messages' },
    { id: 'details', label: 'Details' },
    { id: 'diagnosis', label: 'Diagnose' },
  ]
  if (view.receive) tabs.push({ id: 'watch', label: 'Watch' })
  if (view.webhook) tabs.push({ id: 'webhook', label: 'Webhook' })

  const show = (id: WorkspaceTab) => tabs.some((offered) => offered.id === id) && (() => session.showTab(id))
  useActions({
    showMessages: show('messages'),
    showDetails: show('details'),
    showDiagnosis: show('diagnosis'),
    showWatch: show('watch'),
    showWebhook: show('webhook'),
  })

  return (
    <>
      <div className="workspace-bar">
        <Tabs label="Views of this destination" tabs={tabs} current={tab} onChange={session.showTab} />
        <ReadButtons session={session} view={view} />
      </div>
      <div className="notices">
        <ReadStatus reader={session.reader} />
        <TaskStatus task={session.work} doing="Working" />
      </div>
      {tab === 'messages' && <MessagesTab session={session} />}
      {tab === 'details' && <DetailsTab place={session.place} view={view} />}
      {/* These keep what was typed and found while another tab is shown. */}
      <Kept shown={tab === 'diagnosis'}>
        <DiagnosisTab session={session} view={view} />
      </Kept>
      <Kept shown={tab === 'watch'}>{view.receive && <WatchTab session={session} view={view} />}</Kept>
      <Kept shown={tab === 'webhook'}>{view.webhook && <WebhookTab session={session} />}</Kept>
    </>
  )
}

function Kept({ shown, children }: { readonly shown: boolean; readonly children: ReactNode }): ReactNode {
  return <Activity mode={shown ? 'visible' : 'hidden'}>{children}</Activity>
}
