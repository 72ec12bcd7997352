import { Columns3, Copy, Settings2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import { run } from '../../lib/bridge.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { copyText } from '../../ui/clipboard.ts'
import { Editor } from '../../ui/editor/Editor.tsx'
import { Checkbox, OptionalTextField, Select } from '../../ui/fields.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Popover } from '../../ui/Popover.tsx'
import { orToast } from '../../ui/Toasts.tsx'
import type { MessageProps } from './message-props.ts'
import { fromInput, pathAt } from './path-at.ts'
import { shapeChoices } from './shape-choices.ts'
import { TemplatePane } from './TemplatePane.tsx'
import { ViolationsNotice } from './ViolationsNotice.tsx'

export function InputTab({ session, capture, message }: MessageProps): ReactNode {
  const { view, shape, partName, includeHandles = false } = useStore(session.store)
  const [path, setPath] = useState('')
  const expression = `{{${fromInput(path)}}}`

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
          choices={shapeChoices(view)}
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
              <OptionalTextField
                label="Part name, for a listener message"
                placeholder="msgprt0"
                value={partName}
                onChange={(partName) => session.store.setState({ partName })}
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
      <div className="foot-bar path-bar">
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
            onClick={() => session.pinColumn(path)}
          />
        )}
      </div>
      <TemplatePane session={session} capture={capture} message={message} />
    </>
  )
}
