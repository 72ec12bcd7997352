import type { ReactNode } from 'react'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { useTask } from '../../lib/task.ts'
import { closeDialog } from '../../ui/Dialog.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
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
    <TaskDialog title={`Delete ${connection.name}?`} onSubmit={remove} task={task} submit="Delete connection" danger>
      <p>Its settings and secrets are removed from this computer, and messages held through it are released.</p>
    </TaskDialog>
  )
}
