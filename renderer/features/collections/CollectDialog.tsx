import { type ReactNode, useState } from 'react'
import type { Selection } from '../../../shared/commands/define.ts'
import { plural } from '../../lib/format.ts'
import { useTask } from '../../lib/task.ts'
import { closeDialog } from '../../ui/Dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { showToast } from '../../ui/Toasts.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'

export function CollectDialog({
  selection,
  count,
}: {
  readonly selection: Selection
  readonly count: number
}): ReactNode {
  const [name, setName] = useState('')
  const task = useTask()

  async function save(): Promise<void> {
    if (!(await task.run('collections.save', { name, selection }))) return
    closeDialog()
    showToast({ tone: 'good', title: `Saved ${name}. Find it under View, Collections.` })
  }

  return (
    <TaskDialog
      title={`Save ${plural(count, 'message')} as a collection`}
      subtitle="A collection is kept on this computer, bodies included, and can be replayed anywhere."
      onSubmit={save}
      task={task}
      doing="Saving"
      submit="Save"
    >
      <TextField label="Name" required value={name} onChange={setName} />
    </TaskDialog>
  )
}
