import { Copy, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { bridge, run } from '../../lib/bridge.ts'
import { formatSize } from '../../lib/format.ts'
import { Badge } from '../../ui/Badge.tsx'
import { IconButton } from '../../ui/Button.tsx'
import { copyText } from '../../ui/clipboard.ts'
import { Editor, languageOf } from '../../ui/editor/Editor.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Tabs } from '../../ui/Tabs.tsx'
import { orToast, showToast } from '../../ui/Toasts.tsx'
import { HexView } from './HexView.tsx'
import type { MessageProps } from './message-props.ts'
import { ViolationsNotice } from './ViolationsNotice.tsx'

type BodyForm = 'formatted' | 'raw' | 'hex'
const useForm = create<BodyForm>(() => 'formatted')

export function BodyTab({ capture, message }: Omit<MessageProps, 'session'>): ReactNode {
  const { body, row, violations } = message
  const chosen = useForm()
  const form = chosen === 'formatted' && body.kind === 'binary' ? 'hex' : chosen
  const text = form === 'formatted' ? body.formatted : body.raw
  const notices = [
    ...body.notices,
    ...(body.shortened && form !== 'hex' ? ['Shortened for display. Saving and replaying use the whole body.'] : []),
    ...(form === 'raw' && body.rawEncoding === 'base64'
      ? ['These bytes are not UTF-8, so they are shown as base64.']
      : []),
  ]

  async function save(): Promise<void> {
    const file = await bridge.request('file.chooseTarget', {
      title: 'Save the body',
      suggestedName: `message-${row + 1}`,
    })
    if (file && (await orToast(run('captures.saveBody', { capture: capture.id, row, file }))) === null) {
      showToast({ tone: 'good', title: `Saved ${formatSize(body.size)}` })
    }
  }

  // A stream entry has fields but no body, so there are no bytes to show beside them.
  if (!body.size && body.formatted) {
    return <Editor label="Body" text={body.formatted} language={languageOf(body)} markers={violations} />
  }
  if (!body.size) {
    return (
      <div className="page">
        <Notice
          title={body.size === null ? 'This message has no body at all' : 'The body is empty: zero bytes'}
          points={body.notices}
        />
      </div>
    )
  }
  return (
    <>
      <div className="toolbar inspector-tools">
        <Tabs
          label="Form of the body"
          look="segmented"
          current={form}
          onChange={(id) => useForm.setState(id, true)}
          tabs={[
            ...(body.kind === 'binary' ? [] : [{ id: 'formatted' as const, label: 'Formatted' }]),
            { id: 'raw', label: 'Raw' },
            { id: 'hex', label: 'Hex' },
          ]}
        />
        <span className="grow" />
        <IconButton
          label="Copy the body"
          icon={Copy}
          disabled={body.shortened || form === 'hex'}
          onClick={() => copyText(text, 'the body')}
        />
        <IconButton label="Save the body" icon={Download} onClick={save} />
      </div>
      <div className="notices">
        <ViolationsNotice violations={violations} />
        {notices.length > 0 && <Notice points={notices} />}
      </div>
      {form === 'hex' ? (
        <HexView key={row} capture={capture.id} row={row} size={body.size} />
      ) : (
        <Editor
          label="Body"
          text={text}
          language={form === 'formatted' ? languageOf(body) : 'plaintext'}
          markers={form === 'formatted' ? violations : []}
        />
      )}
      <div className="foot-bar path-bar">
        <small className="numeric grow">{formatSize(body.size)}</small>
        <Badge title="What was unwrapped, outermost first">{[...body.layers, body.kind].join(' → ')}</Badge>
      </div>
    </>
  )
}
