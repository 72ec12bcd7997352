import type { ReactNode } from 'react'
import type { Place, Selection } from '../../../shared/commands/define.ts'
import type { DestinationView } from '../../../shared/commands/destinations.ts'
import { plural } from '../../lib/format.ts'
import { useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { closeDialog } from '../../ui/Dialog.tsx'
import { showToast } from '../../ui/Toasts.tsx'
import { type FieldValues, ProtocolFields } from '../send/ProtocolFields.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'

interface ProviderActionDialogProps {
  readonly place: Place
  readonly action: DestinationView['actions'][number]
  readonly selection: Selection
  readonly count: number
}

/** Something that only this broker can do to a message, such as retrying a job. */
export function ProviderActionDialog({ place, action, selection, count }: ProviderActionDialogProps): ReactNode {
  const task = useTask()
  const [{ values }, change] = useDraft<{ values: FieldValues }>({ values: {} }, task)

  async function act(): Promise<void> {
    const result = await task.run('messages.act', { ...place, selection, action: action.name, values })
    if (!result) return
    closeDialog()
    showToast({
      tone: result.failures.length > 0 ? 'bad' : 'good',
      title: `${action.label}: done for ${result.done} of ${plural(count, 'message')}`,
      points: result.failures,
    })
  }

  return (
    <TaskDialog
      title={action.label}
      subtitle={`${plural(count, 'message')} in ${place.destination}`}
      onSubmit={act}
      task={task}
      doing="Working"
      submit={action.label}
      danger={action.effect === 'destroy'}
    >
      {action.fields.length > 0 && (
        <div className="fields">
          <ProtocolFields fields={action.fields} values={values} onChange={(changed) => change({ values: changed })} />
        </div>
      )}
    </TaskDialog>
  )
}
