import { FileInput, FlaskConical, Inbox, type LucideIcon, Plug } from 'lucide-react'
import type { ReactNode } from 'react'
import { perform } from '../../lib/actions.ts'
import { Empty } from '../../ui/Empty.tsx'
import { selectConnection, useConnections, useSelectedConnection } from '../connections/store.ts'
import { openPlace } from '../workspace/store.ts'

export function Welcome(): ReactNode {
  const selected = useSelectedConnection()
  const sandbox = useConnections((state) => state.connections.find((connection) => connection.builtIn))

  function openSandbox(): void {
    if (sandbox?.defaultDestination) openPlace({ connection: sandbox.id, destination: sandbox.defaultDestination })
    else selectConnection(sandbox?.id)
  }

  if (selected) {
    return (
      <Empty icon={Inbox} title="Choose a destination">
        Pick one on the left, or type its name. Choosing it receives nothing.
      </Empty>
    )
  }
  return (
    <div className="welcome">
      <h1>See what is in your queues</h1>
      <p className="muted">
        Peek at messages, read them as a trigger will, replay them, and find out why one is stuck.
      </p>
      <Start icon={FlaskConical} title="Try the sandbox" onClick={openSandbox}>
        Sample queues on this computer. No account needed.
      </Start>
      <Start icon={Plug} title="Add a connection" onClick={() => perform('newConnection')}>
        A queue, topic or stream of your own. Production starts read-only.
      </Start>
      <Start icon={FileInput} title="Import connections" onClick={() => perform('importConnections')}>
        From a teammate's export, or an AsyncAPI document.
      </Start>
    </div>
  )
}

interface StartProps {
  readonly icon: LucideIcon
  readonly title: string
  readonly onClick: () => void
  readonly children: ReactNode
}

function Start({ icon: Icon, title, onClick, children }: StartProps): ReactNode {
  return (
    <button type="button" className="card" onClick={onClick}>
      <Icon aria-hidden />
      <strong>{title}</strong>
      <span className="muted">{children}</span>
    </button>
  )
}
