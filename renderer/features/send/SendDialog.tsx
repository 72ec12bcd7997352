import { FolderOpen } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Place } from '../../../shared/commands/define.ts'
import { bridge } from '../../lib/bridge.ts'
import { formatClock } from '../../lib/format.ts'
import { useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { Button } from '../../ui/Button.tsx'
import { Editor } from '../../ui/editor/Editor.tsx'
import { OptionalTextField } from '../../ui/fields.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Tabs } from '../../ui/Tabs.tsx'
import { orToast } from '../../ui/Toasts.tsx'
import { manifestOf } from '../connections/manifests.ts'
import { PlaceLabel } from '../connections/PlaceLabel.tsx'
import { useConnection } from '../connections/store.ts'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
import { type HeaderDraft, HeaderFields, toHeader } from './HeaderFields.tsx'
import { type FieldValues, ProtocolFields } from './ProtocolFields.tsx'

interface Draft {
  readonly form: 'utf8' | 'base64' | 'none'
  readonly body: string
  readonly headers: HeaderDraft[]
  readonly fields: FieldValues
  readonly key?: string
  readonly correlationId?: string
  readonly groupId?: string
}

const PARTS = { key: 'Key', correlationId: 'Correlation ID', groupId: 'Group ID' } as const

export function SendDialog({ place }: { readonly place: Place }): ReactNode {
  const task = useTask()
  const [draft, change] = useDraft<Draft>({ form: 'utf8', body: '', headers: [], fields: {} }, task)
  const [sent, setSent] = useState<{ at: number; id?: string; note?: string }>()
  const { sendFields = [], sendParts = [] } = manifestOf(useConnection(place.connection)?.provider) ?? {}

  async function send(): Promise<void> {
    const { form, body, headers, ...rest } = draft
    setSent(undefined)
    const result = await task.run('messages.send', {
      ...place,
      ...rest,
      body: form === 'none' ? null : body,
      bodyEncoding: form === 'base64' ? 'base64' : 'utf8',
      headers: headers.map(toHeader),
    })
    if (result) setSent({ ...result, at: Date.now() })
  }

  async function loadFile(): Promise<void> {
    const file = await orToast(bridge.request('file.read', { title: 'Use a file as the body', encoding: 'base64' }))
    if (file) change({ form: 'base64', body: file.content })
  }

  return (
    <TaskDialog
      title="Send a message"
      subtitle={<PlaceLabel place={place} />}
      onSubmit={send}
      task={task}
      doing="Sending"
      submit="Send"
      status={
        sent && (
          <Notice tone="good" title={`Sent at ${formatClock(sent.at)}`}>
            {sent.id && <code>{sent.id}</code>}
            {sent.note}
          </Notice>
        )
      }
    >
      <div className="stack tight">
        <div className="row">
          <Tabs
            label="Form of the body"
            look="segmented"
            current={draft.form}
            onChange={(form) => change({ form })}
            tabs={[
              { id: 'utf8', label: 'Text' },
              { id: 'base64', label: 'Base64' },
              { id: 'none', label: 'No body' },
            ]}
          />
          <span className="grow" />
          <Button tone="quiet" icon={FolderOpen} onClick={loadFile}>
            From a file…
          </Button>
        </div>
        {draft.form !== 'none' && (
          <Editor
            label="Body to send"
            focused
            language={draft.form === 'utf8' ? 'json' : 'plaintext'}
            text={draft.body}
            onChange={(body) => change({ body })}
          />
        )}
      </div>
      {sendParts.includes('headers') && (
        <HeaderFields headers={draft.headers} onChange={(headers) => change({ headers })} />
      )}
      <div className="fields">
        {sendParts
          .filter((part) => part !== 'headers')
          .map((part) => (
            <OptionalTextField
              key={part}
              label={PARTS[part]}
              value={draft[part]}
              onChange={(text) => change({ [part]: text })}
            />
          ))}
        <ProtocolFields fields={sendFields} values={draft.fields} onChange={(fields) => change({ fields })} />
      </div>
    </TaskDialog>
  )
}
