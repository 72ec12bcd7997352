import { lazy, type ReactNode, Suspense, useEffect } from 'react'
import { useActions } from '../../lib/actions.ts'
import { togglePrivacy } from '../../lib/privacy.ts'
import { DialogHost, openDialog } from '../../ui/Dialog.tsx'
import { Split } from '../../ui/Split.tsx'
import { ToastHost } from '../../ui/Toasts.tsx'
import { ConnectionList } from '../connections/ConnectionList.tsx'
import { useConnections, useSelectedConnection } from '../connections/store.ts'
import { startWatchesWithApp } from '../watch/start-watch.ts'
import { useCurrentSession } from '../workspace/store.ts'
import { CrashBoundary } from './CrashBoundary.tsx'
import { TitleBar } from './TitleBar.tsx'
import { Welcome } from './Welcome.tsx'
import './shell.css'

const DestinationList = lazy(() => import('../destinations/DestinationList.tsx'))
const Workspace = lazy(() => import('../workspace/Workspace.tsx'))
const Palette = lazy(() => import('./Palette.tsx'))
const FollowDialog = lazy(() => import('../diagnosis/FollowDialog.tsx'))
const HistoryDialog = lazy(() => import('../history/HistoryDialog.tsx'))
const CollectionsDialog = lazy(() => import('../collections/CollectionsDialog.tsx'))
const WatchesDialog = lazy(() => import('../watch/WatchesDialog.tsx'))

export function App(): ReactNode {
  const loaded = useConnections((state) => state.loaded)
  const connection = useSelectedConnection()
  const session = useCurrentSession()

  useActions({
    palette: () => openDialog(<Palette />),
    follow: () => openDialog(<FollowDialog />),
    history: () => openDialog(<HistoryDialog />),
    collections: () => openDialog(<CollectionsDialog />),
    watches: () => openDialog(<WatchesDialog />),
    privacy: togglePrivacy,
  })

  useEffect(() => {
    if (loaded) void startWatchesWithApp()
  }, [loaded])

  return (
    <>
      <TitleBar />
      <CrashBoundary>
        <Split name="sidebar" firstSize={272} minimums={[200, 755]}>
          <nav className="column sidebar" aria-label="Connections and destinations">
            <ConnectionList />
            <Suspense>{connection && <DestinationList key={connection.id} connection={connection} />}</Suspense>
          </nav>
          <main className="column">
            <Suspense>{session ? <Workspace key={session.key} session={session} /> : <Welcome />}</Suspense>
          </main>
        </Split>
        <DialogHost />
      </CrashBoundary>
      <ToastHost />
    </>
  )
}
