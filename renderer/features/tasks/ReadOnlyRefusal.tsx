import { LockOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Obstacle } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { setLifted, useConnection } from '../connections/store.ts'

interface ReadOnlyRefusalProps {
  readonly obstacle: Obstacle
  readonly onCancel: () => void
}

export function ReadOnlyRefusal({ obstacle, onCancel }: ReadOnlyRefusalProps): ReactNode {
  const blocking = useConnection(obstacle.problem.connection)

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
