import { type ReactNode, useState } from 'react'
import type { Selection } from '../../../shared/commands/define.ts'
import { plural } from '../../lib/format.ts'
import { useTask } from '../../lib/task.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/Button.tsx'
import { closeDialog, Dialog } from '../../ui/Dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { showToast } from '../../ui/Toasts.tsx'
import { TaskStatus } from '../tasks/TaskStatus.tsx'

export function CollectDialog({
  selection,
  count,
}: {
  readonly selection: Selection
  readonly count: number
}): ReactNode {
  const [name, setName] = useState('')
  const task = useTask()
  const taken = useQuery('collections.list', {}).value?.some((collection) => collection.name === name)

  async function save(): Promise<void> {
    if (!(await task.run('collections.save', { name, selection }))) return
    closeDialog()
    showToast({ tone: 'good', title: `Saved ${name}. Find it under View, Collections.` })
  }

  return (
    <Dialog
      title={`Save ${plural(count, 'message')} as a collection`}
      subtitle="A collection is kept on this computer, bodies included, and can be replayed anywhere."
      onSubmit={save}
      status={<TaskStatus task={task} doing="Saving" />}
      buttons={
        <Button tone="primary" type="submit">
          {taken ? 'Replace' : 'Save'}
        </Button>
      }
    >
      <TextField label="Name" required value={name} onChange={setName} />
    </Dialog>
  )
}
