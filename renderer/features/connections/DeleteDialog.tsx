import type { ReactNode } from 'react'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { useTask } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { closeDialog, Dialog } from '../../ui/Dialog.tsx'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import { closeSessionsOf } from '../workspace/store.ts'
import { reloadConnections } from './store.ts'

export default function DeleteDialog({ connection }: { readonly connection: ConnectionView }): ReactNode {
  const task = useTask()

  async function remove(): Promise<void> {
    closeSessionsOf(connection.id)
    if ((await task.run('connections.delete', { connection: connection.id })) === undefined) return
    await reloadConnections()
    closeDialog()
  }

  return (
    <Dialog
      title={`Delete ${connection.name}?`}
      status={<TaskStatus task={task} />}
      buttons={
        <Button tone="danger" onClick={remove}>
          Delete connection
        </Button>
      }
    >
      <p>Its settings and secrets are removed from this computer, and messages held through it are released.</p>
    </Dialog>
  )
}
