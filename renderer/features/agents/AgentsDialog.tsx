import { type ReactNode, useState } from 'react'
import { type ConnectionView, type Grant, PERMISSIONS, type Permission } from '../../../shared/model/connection.ts'
import { useTask } from '../../lib/task.ts'
import { closeDialog } from '../../ui/Dialog.tsx'
import { Checkbox, Select } from '../../ui/fields.tsx'
import { ListEditor } from '../../ui/ListEditor.tsx'
import { showToast } from '../../ui/Toasts.tsx'
import { reloadConnections } from '../connections/store.ts'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
import { ClientSetup } from './ClientSetup.tsx'

const LABELS: Record<Permission, string> = {
  list: 'List and read counts',
  diagnose: 'Diagnose',
  peek: 'Peek',
  receive: 'Receive and release',
  acknowledge: 'Acknowledge (deletes)',
  publish: 'Publish',
}

export default function AgentsDialog({ connection }: { readonly connection: ConnectionView }): ReactNode {
  const [enabled, setEnabled] = useState(connection.agents.enabled)
  const [grants, setGrants] = useState(connection.agents.grants)
  const task = useTask()

  async function save(): Promise<void> {
    if (!(await task.run('connections.grant', { connection: connection.id, enabled, grants }))) return
    await reloadConnections()
    closeDialog()
    showToast({ tone: 'good', title: 'Saved. It applies to the very next call.' })
  }

  return (
    <TaskDialog
      title={`Agent access to ${connection.name}`}
      subtitle="An agent never sees a secret or a handle, and each of its calls is in the audit list."
      onSubmit={save}
      task={task}
      submit="Save"
    >
      <Checkbox
        label="Offer this connection over MCP"
        help="This alone allows nothing. Grant each tool below; * stands for any text."
        value={enabled}
        onChange={setEnabled}
      />
      <fieldset disabled={!enabled}>
        <ListEditor<Grant>
          noun="grant"
          items={grants}
          blank={{ permission: 'list', pattern: '*' }}
          onChange={setGrants}
        >
          {({ permission, pattern }, change, number) => (
            <>
              <Select
                aria-label={`Grant ${number} permission`}
                choices={PERMISSIONS.map((value) => ({ value, label: LABELS[value] }))}
                value={permission}
                onChange={(chosen) => change({ permission: chosen })}
              />
              on
              <input
                aria-label={`Grant ${number} destinations`}
                className="mono"
                required
                value={pattern}
                onChange={(event) => change({ pattern: event.target.value })}
              />
            </>
          )}
        </ListEditor>
      </fieldset>
      <ClientSetup />
    </TaskDialog>
  )
}
