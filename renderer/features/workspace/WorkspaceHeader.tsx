import { Ellipsis, SendHorizontal, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { DestinationView } from '../../../shared/commands/destinations.ts'
import { perform, useActions } from '../../lib/actions.ts'
import { useCountsVersion } from '../../lib/activity.ts'
import { formatCount } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import { actionItems } from '../../ui/action-items.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Menu } from '../../ui/Menu.tsx'
import { depthLabel } from '../destinations/kinds.ts'
import { destinationActions } from './destination-actions.tsx'
import type { Session } from './session.ts'
import { closeSession, openPlace } from './store.ts'

interface WorkspaceHeaderProps {
  readonly session: Session
  readonly view?: DestinationView
}

export function WorkspaceHeader({ session, view }: WorkspaceHeaderProps): ReactNode {
  const handlers = view ? destinationActions(session, view) : {}
  useActions(handlers)
  const more = actionItems(handlers, ['moveAll', 'copyAll', 'redriveAll', 'importFile', 'exportAll', 'schema', 'purge'])

  return (
    <div className="workspace-header">
      <div className="grow">
        <div className="row">
          <h1 className="clip">{session.place.destination}</h1>
          {view && <Badge>{view.kind}</Badge>}
        </div>
        <p className="row muted counts">{view ? <Counts session={session} view={view} /> : session.copyOf}</p>
      </div>
      {view?.send && (
        <Button icon={SendHorizontal} onClick={() => perform('send')}>
          Send…
        </Button>
      )}
      {view && <Menu label="Destination actions" button={{ icon: Ellipsis }} items={more} />}
      <IconButton label="Close, and release what is held" icon={X} onClick={() => closeSession(session)} />
    </div>
  )
}

function Counts({ session: { place }, view }: Required<WorkspaceHeaderProps>): ReactNode {
  const input = { connection: place.connection, destinations: [place.destination] }
  const stats = useQuery('destinations.stats', input, useCountsVersion()).value?.[0]?.stats ?? {}
  const deadLetterTo = view.receive?.deadLetterTo
  const counts = {
    [depthLabel(view.kind).toLowerCase()]: stats.depth,
    'in flight': stats.inFlight,
    delayed: stats.delayed || undefined,
    [stats.consumers === 1 ? 'consumer' : 'consumers']: stats.consumers,
  }

  return (
    <>
      {Object.entries(counts).map(
        ([label, count]) =>
          count !== undefined && (
            <span key={label} className="numeric">
              <strong>{formatCount(count)}</strong> {label}
            </span>
          ),
      )}
      {deadLetterTo && (
        <button type="button" className="link clip" onClick={() => openPlace({ ...place, destination: deadLetterTo })}>
          Dead letters go to {deadLetterTo}
        </button>
      )}
    </>
  )
}
