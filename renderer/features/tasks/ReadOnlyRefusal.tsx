import { LockOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Obstacle } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { isLocked, setLifted, useConnections } from '../connections/store.ts'

interface ReadOnlyRefusalProps {
  readonly obstacle: Obstacle
  readonly onCancel: () => void
}

export function ReadOnlyRefusal({ obstacle, onCancel }: ReadOnlyRefusalProps): ReactNode {
  const { connections, selectedId } = useConnections()
  const named = obstacle.connections.length > 0 ? obstacle.connections : [selectedId]
  const locked = connections.filter((connection) => named.includes(connection.id) && isLocked(connection))
  // A copy reads a locked source freely, so only the connection that the refusal names is lifted.
  const blocking = locked.findLast(({ name }) => obstacle.problem.message.includes(name)) ?? locked.at(-1)

  return (
    <Notice tone="warning" title={obstacle.problem.message}>
      <p>{blocking ? `Lifting read-only mode on ${blocking.name} carries on with this.` : obstacle.problem.hint}</p>
      <div className="row">
        {blocking && (
          <Button icon={LockOpen} onClick={() => setLifted(blocking.id, true).then(() => obstacle.retry())}>
            Lift for {LIMITS.liftMinutes} minutes
          </Button>
        )}
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </Notice>
  )
}
