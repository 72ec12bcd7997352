import { type ReactNode, useMemo } from 'react'
import type { ConnectionDraft } from '../../../shared/commands/connections.ts'
import type { ConnectionView, Environment } from '../../../shared/model/connection.ts'
import { useRunning, useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/Button.tsx'
import { closeDialog } from '../../ui/Dialog.tsx'
import { Checkbox, SelectField, TextField } from '../../ui/fields.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import { closeSessionsOf } from '../workspace/store.ts'
import { type FormField, formFields } from './form-fields.ts'
import { manifestOf, manifests } from './manifests.ts'
import { SettingField } from './SettingField.tsx'
import { Steps, useSteps } from './Steps.tsx'
import { reloadConnections, selectConnection } from './store.ts'

const ENVIRONMENTS: readonly Environment[] = ['development', 'staging', 'production']

function draftOf(existing: ConnectionView | undefined): ConnectionDraft {
  if (!existing) {
    return { name: '', provider: manifests[0]?.id ?? '', environment: 'development', journal: true, settings: {} }
  }
  const { id, name, provider, environment, readOnly, journal, settings } = existing
  return { id, name, provider, environment, readOnly, journal, settings }
}

export default function ConnectionDialog({ existing }: { readonly existing?: ConnectionView }): ReactNode {
  const [draft, change] = useDraft(() => draftOf(existing))
  const saving = useTask()
  const test = useSteps()
  const testing = useRunning(test.task)
  const status = useQuery('app.status', {}).value
  const manifest = manifestOf(draft.provider)
  const fields = useMemo(() => (manifest ? formFields(manifest.schema) : []), [manifest])
  const advanced = fields.filter((field) => field.advanced)

  async function save(): Promise<void> {
    const saved = await saving.run('connections.save', draft)
    if (!saved) return
    // What was read through the old settings may belong to another broker.
    closeSessionsOf(saved.id)
    selectConnection(undefined)
    await reloadConnections()
    selectConnection(saved.id)
    closeDialog()
  }

  const setting = (field: FormField) => (
    <SettingField
      key={`${draft.provider}.${field.name}`}
      field={field}
      value={draft.settings[field.name]}
      stored={existing?.secretFields.includes(field.name) ?? false}
      onChange={(value) => change({ settings: { ...draft.settings, [field.name]: value } })}
    />
  )

  return (
    <TaskDialog
      title={existing ? 'Edit connection' : 'New connection'}
      subtitle={status?.keychain && 'Secrets go to the system keychain and are never shown again.'}
      onSubmit={save}
      task={saving}
      submit="Save"
      status={
        <>
          <Steps steps={test.steps} />
          <TaskStatus task={test.task} doing="Testing" />
        </>
      }
      buttons={
        <Button
          disabled={testing}
          onClick={() => test.run('connections.test', { draft: { ...draft, name: draft.name || 'Untitled' } })}
        >
          Test
        </Button>
      }
    >
      {status?.keychain === false && (
        <Notice tone="warning" title="No system keychain was found">
          <p>Secrets will last only until you quit. Unlock or install a keyring, then restart Queuelens.</p>
        </Notice>
      )}
      <div className="fields three">
        <TextField label="Name" required value={draft.name} onChange={(name) => change({ name })} />
        <SelectField
          label="Provider"
          disabled={Boolean(existing)}
          choices={manifests.map(({ id, label }) => ({ value: id, label }))}
          value={draft.provider}
          onChange={(provider) => change({ provider, settings: {} })}
        />
        <SelectField
          label="Environment"
          choices={ENVIRONMENTS}
          value={draft.environment}
          onChange={(environment) => change({ environment, readOnly: environment === 'production' || draft.readOnly })}
        />
      </div>
      <div className="fields">{fields.filter((field) => !field.advanced).map(setting)}</div>
      <div className="fields">
        <Checkbox
          label="Read-only"
          help="Looking only: no holding, sending or deleting."
          value={draft.readOnly ?? false}
          onChange={(readOnly) => change({ readOnly })}
        />
        <Checkbox
          label="Keep deleted messages"
          help="Encrypted on this computer, for undo."
          value={draft.journal}
          onChange={(journal) => change({ journal })}
        />
      </div>
      {advanced.length > 0 && (
        <details>
          <summary>Advanced</summary>
          <div className="fields">{advanced.map(setting)}</div>
        </details>
      )}
    </TaskDialog>
  )
}
