import { Columns3, Copy, Settings2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import type { MessageView } from '../../../shared/model/capture.ts'
import { run } from '../../lib/bridge.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Editor } from '../../ui/editor/Editor.tsx'
import { Checkbox, Select, TextField } from '../../ui/fields.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Popover } from '../../ui/Popover.tsx'
import { copyText, orToast } from '../../ui/Toasts.tsx'
import { pinColumn } from '../messages/ColumnPicker.tsx'
import type { CaptureProps } from '../messages/MessagesTab.tsx'
import { pathAt } from './path-at.ts'
import { TemplatePane } from './TemplatePane.tsx'
import { ViolationsNotice } from './ViolationsNotice.tsx'

export interface MessageProps extends CaptureProps {
  readonly message: MessageView
}

export function InputTab({ session, capture, message }: MessageProps): ReactNode {
  const { view, shape, partName = '', includeHandles = false } = useStore(session.store)
  const [path, setPath] = useState('')
  const shapes = [
    { value: '', label: '{{input}}' },
    ...(view?.shapes ?? []).map(({ id, label }) => ({ value: id, label })),
  ]
  const expression = `{{input${path === '' || path.startsWith('[') ? '' : '.'}${path}}}`

  async function copy(): Promise<void> {
    const selection = { capture: capture.id, rows: [message.row] }
    const text = await orToast(run('captures.copy', { selection, ...session.presentation() }))
    if (text !== undefined) await copyText(text, 'the input')
  }

  return (
    <>
      <div className="toolbar inspector-tools">
        <Select
          aria-label="Shape"
          choices={shapes}
          value={shape ?? ''}
          onChange={(id) => {
            session.store.setState({ shape: id || undefined })
            setPath('')
          }}
        />
        <span className="grow" />
        <Popover label="Shape options" button={{ icon: Settings2, tone: 'quiet' }}>
          {() => (
            <div className="stack">
              <Checkbox
                label="Include handles"
                help="Whoever has a handle can delete its message."
                value={includeHandles}
                onChange={(included) => session.store.setState({ includeHandles: included })}
              />
              <TextField
                label="Part name, for a listener message"
                placeholder="msgprt0"
                value={partName}
                onChange={(name) => session.store.setState({ partName: name || undefined })}
              />
            </div>
          )}
        </Popover>
        <IconButton label="Copy the input" icon={Copy} onClick={copy} />
      </div>
      <div className="notices">
        <ViolationsNotice violations={message.violations} />
        {message.inputShortened && <Notice points={['Shortened for display. Copying gives all of it.']} />}
      </div>
      <Editor
        label="Trigger input"
        language="json"
        text={message.input}
        onCursor={(offset) => setPath(pathAt(message.input, offset))}
      />
      <div className="path-bar">
        <code className="clip grow" title={expression}>
          {expression}
        </code>
        <Button tone="quiet" icon={Copy} onClick={() => copyText(expression, expression)}>
          Copy path
        </Button>
        {view && !shape && (
          <IconButton
            label="Pin as a column"
            icon={Columns3}
            disabled={!path}
            onClick={() => pinColumn(session, path)}
          />
        )}
      </div>
      <TemplatePane session={session} capture={capture} message={message} />
    </>
  )
}
