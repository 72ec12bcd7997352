import type { ReactNode } from 'react'
import type { Selection } from '../../../shared/commands/define.ts'
import { bridge } from '../../lib/bridge.ts'
import { plural } from '../../lib/format.ts'
import { useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { closeDialog } from '../../ui/Dialog.tsx'
import { SelectField } from '../../ui/fields.tsx'
import { showToast } from '../../ui/Toasts.tsx'
import { PlaceLabel } from '../connections/PlaceLabel.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
import type { Session } from '../workspace/session.ts'
import { ChoiceFields } from './OptionFields.tsx'

interface ExportDialogProps {
  readonly session: Session
  /** Without it, the destination itself is read. */
  readonly selected?: { readonly selection: Selection; readonly count: number }
}

export function ExportDialog({ session, selected }: ExportDialogProps): ReactNode {
  const { place } = session
  const { view } = session.store.getState()
  const task = useTask()
  const [options, change] = useDraft<{ format: 'ndjson' | 'csv'; where?: string; max?: number }>(
    { format: 'ndjson' },
    task,
  )

  async function exportTo(file: string): Promise<{ count: number; caveats: readonly string[] } | undefined> {
    if (selected) {
      const input = { selection: selected.selection, file, format: options.format, columns: view?.preferences.columns }
      const result = await task.run('captures.export', input)
      return result && { count: result.count, caveats: result.cutShort ? [result.cutShort] : [] }
    }
    const result = await task.run('transfer.export', { ...place, ...options, file })
    return (
      result && { count: result.delivered, caveats: result.stopped === 'end' ? [] : [result.summary, ...result.notes] }
    )
  }

  async function start(): Promise<void> {
    const suggestedName = `${place.destination}.${options.format}`
    const file = await bridge.request('file.chooseTarget', { title: 'Export messages', suggestedName })
    const result = file && (await exportTo(file))
    if (!result) return
    closeDialog()
    showToast({
      tone: result.caveats.length > 0 ? 'warning' : 'good',
      title: `Exported ${plural(result.count, 'message')}`,
      points: result.caveats,
    })
  }

  return (
    <TaskDialog
      title={`Export ${selected ? plural(selected.count, 'message') : 'messages'}`}
      subtitle={<PlaceLabel place={place} />}
      onSubmit={start}
      task={task}
      doing="Exporting"
      submit="Export…"
    >
      <SelectField
        label="Format"
        help={selected ? 'Exported from what was already read; the broker is not asked again.' : view?.peek?.cost}
        value={options.format}
        onChange={(format) => change({ format })}
        choices={[
          { value: 'ndjson', label: 'NDJSON: lossless, and can be imported again' },
          { value: 'csv', label: 'CSV: for a spreadsheet' },
        ]}
      />
      {!selected && <ChoiceFields options={options} onChange={change} />}
    </TaskDialog>
  )
}
