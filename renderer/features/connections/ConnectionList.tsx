import { Ellipsis, FlaskConical, Lock, Plus, Server } from 'lucide-react'
import { lazy, type ReactNode, useEffect } from 'react'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { type ActionHandlers, useActions } from '../../lib/actions.ts'
import { run } from '../../lib/bridge.ts'
import { actionItems } from '../../ui/action-items.ts'
import { IconButton } from '../../ui/Button.tsx'
import { openDialog } from '../../ui/Dialog.tsx'
import { Menu } from '../../ui/Menu.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { orToast } from '../../ui/Toasts.tsx'
import { EnvironmentBadge } from './EnvironmentBadge.tsx'
import { exportConnections, importConnections } from './sharing.ts'
import { reloadConnections, selectConnection, useConnections, useSelectedConnection } from './store.ts'
import './connections.css'

const ConnectionDialog = lazy(() => import('./ConnectionDialog.tsx'))
const DeleteDialog = lazy(() => import('./DeleteDialog.tsx'))
const TestDialog = lazy(() => import('./TestDialog.tsx'))
const AgentsDialog = lazy(() => import('../agents/AgentsDialog.tsx'))

export function ConnectionList(): ReactNode {
  const { loaded, connections, problem } = useConnections()
  const selected = useSelectedConnection()
  const newConnection = () => openDialog(<ConnectionDialog />)
  const handlers: ActionHandlers = {
    newConnection,
    editConnection: selected && !selected.builtIn && (() => openDialog(<ConnectionDialog existing={selected} />)),
    testConnection: selected && (() => openDialog(<TestDialog connection={selected} />)),
    agentAccess: selected && (() => openDialog(<AgentsDialog connection={selected} />)),
    importConnections,
    exportConnections,
  }
  useActions(handlers)

  useEffect(() => {
    // The timer runs once the frame has been painted.
    if (loaded) requestAnimationFrame(() => setTimeout(() => performance.mark('usable')))
  }, [loaded])

  return (
    <section className="connections">
      <div className="side-heading">
        <h2 className="grow">Connections</h2>
        <IconButton label="New connection" icon={Plus} onClick={newConnection} />
      </div>
      <ProblemNotice problem={problem} onRetry={reloadConnections} />
      <ul aria-label="Connections">
        {connections.map((connection) => (
          <li key={connection.id} className={connection === selected ? 'selected' : undefined}>
            <button
              type="button"
              aria-current={connection === selected}
              onClick={() => selectConnection(connection.id)}
            >
              <ConnectionIcon connection={connection} />
              <span className="clip">{connection.name}</span>
              {connection.readOnly && <Lock role="img" aria-label="read-only" className="lock muted" />}
              {connection.environment !== 'development' && <EnvironmentBadge environment={connection.environment} />}
            </button>
            {connection === selected && <ConnectionMenu connection={connection} handlers={handlers} />}
          </li>
        ))}
      </ul>
    </section>
  )
}

function ConnectionIcon({ connection }: { connection: ConnectionView }): ReactNode {
  const Icon = connection.builtIn ? FlaskConical : Server
  return <Icon aria-hidden className="muted" />
}

function ConnectionMenu({ connection, handlers }: { connection: ConnectionView; handlers: ActionHandlers }): ReactNode {
  async function duplicate(): Promise<void> {
    const copy = await orToast(run('connections.duplicate', { connection: connection.id }))
    await reloadConnections()
    if (copy) openDialog(<ConnectionDialog existing={copy} />)
  }

  return (
    <Menu
      label="Connection actions"
      button={{ icon: Ellipsis, tone: 'quiet' }}
      items={[
        ...actionItems(handlers, ['editConnection', 'testConnection', 'agentAccess']),
        !connection.builtIn && { label: 'Duplicate', onSelect: duplicate },
        !connection.builtIn && {
          label: 'Delete…',
          danger: true,
          onSelect: () => openDialog(<DeleteDialog connection={connection} />),
        },
      ]}
    />
  )
}
