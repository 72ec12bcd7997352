import { FolderOpen, WandSparkles } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Decoder } from '../../../shared/commands/define.ts'
import type { Preferences } from '../../../shared/commands/destinations.ts'
import { bridge } from '../../lib/bridge.ts'
import { useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { Button } from '../../ui/Button.tsx'
import { closeDialog } from '../../ui/Dialog.tsx'
import { Editor } from '../../ui/editor/Editor.tsx'
import { OptionalTextField, SelectField } from '../../ui/fields.tsx'
import { Tabs } from '../../ui/Tabs.tsx'
import { orToast } from '../../ui/Toasts.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
import type { Session } from '../workspace/session.ts'

export function SchemaDialog({
  session,
  preferences,
}: {
  readonly session: Session
  readonly preferences: Preferences
}): ReactNode {
  const [part, setPart] = useState<'schema' | 'decoder'>('schema')
  const [schema, setSchema] = useState(preferences.schema ?? '')
  const [decoder, changeDecoder] = useDraft<Decoder>(preferences.decoder ?? { format: 'protobuf', schema: '' })
  const task = useTask()
  const { capture } = session.store.getState()

  async function save(): Promise<void> {
    const change = { schema: schema.trim() ? schema : null, decoder: decoder.schema.trim() ? decoder : null }
    const saved = await task.run('destinations.configure', { ...session.place, ...change })
    if (!saved) return
    session.setPreferences(saved)
    closeDialog()
  }

  async function load(): Promise<void> {
    const file = await orToast(bridge.request('file.read', { title: 'Open a schema', encoding: 'utf8' }))
    if (!file) return
    if (part === 'schema') setSchema(file.content)
    else changeDecoder({ schema: file.content, format: file.name.endsWith('.proto') ? 'protobuf' : 'avro' })
  }

  async function infer(): Promise<void> {
    const inferred = capture && (await task.run('captures.inferSchema', { selection: { capture: capture.id } }))
    if (inferred) setSchema(inferred)
  }

  return (
    <TaskDialog
      wide
      title={`Schema and decoder for ${session.place.destination}`}
      subtitle="They change how messages are shown here, and nothing on the broker. Empty the text to remove one."
      onSubmit={save}
      task={task}
      submit="Save"
    >
      <div className="row">
        <Tabs
          label="Kind of schema"
          look="segmented"
          current={part}
          onChange={setPart}
          tabs={[
            { id: 'schema', label: 'Validate with JSON Schema' },
            { id: 'decoder', label: 'Decode Protobuf or Avro' },
          ]}
        />
        <span className="grow" />
        {part === 'schema' && (
          <Button icon={WandSparkles} disabled={!capture} onClick={infer}>
            Infer from the list
          </Button>
        )}
        <Button icon={FolderOpen} onClick={load}>
          From a file…
        </Button>
      </div>
      {part === 'decoder' && (
        <div className="fields">
          <SelectField
            label="Format"
            choices={['protobuf', 'avro']}
            value={decoder.format}
            onChange={(format) => changeDecoder({ format })}
          />
          <OptionalTextField
            label="Message type"
            placeholder="Needed where there are several"
            value={decoder.messageType}
            onChange={(messageType) => changeDecoder({ messageType })}
          />
        </div>
      )}
      <div className="tall-editor">
        {part === 'schema' ? (
          <Editor label="JSON Schema" language="json" text={schema} onChange={setSchema} />
        ) : (
          <Editor
            label="Decoder schema"
            language="plaintext"
            text={decoder.schema}
            onChange={(text) => changeDecoder({ schema: text })}
          />
        )}
      </div>
    </TaskDialog>
  )
}
