import { Columns3, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import { Autocomplete } from '../../ui/Autocomplete.tsx'
import { Button, IconButton } from '../../ui/Button.tsx'
import type { Suggestion } from '../../ui/completion.ts'
import { Form } from '../../ui/Form.tsx'
import { Popover } from '../../ui/Popover.tsx'
import type { Session } from '../workspace/session.ts'

export function ColumnPicker({
  session,
  paths,
}: {
  readonly session: Session
  readonly paths: readonly Suggestion[]
}): ReactNode {
  const pinned = useStore(session.store, (state) => state.view?.preferences.columns) ?? []
  const [path, setPath] = useState('')

  return (
    <Popover label="Pinned columns" button={{ icon: Columns3, tone: 'quiet' }}>
      {() => (
        <Form
          className="stack tight"
          onSubmit={() => {
            void session.pinColumn(path)
            setPath('')
          }}
        >
          <div className="row">
            <Autocomplete
              className="grow mono"
              required
              aria-label="Path to pin"
              placeholder="json.id"
              suggestions={paths}
              value={path}
              onChange={setPath}
            />
            <Button type="submit">Pin</Button>
          </div>
          {pinned.map((column) => (
            <div key={column} className="row">
              <code className="clip grow">{column}</code>
              <IconButton
                label={`Unpin ${column}`}
                icon={X}
                onClick={() => session.configure({ columns: pinned.filter((other) => other !== column) })}
              />
            </div>
          ))}
          {pinned.length === 0 && <small>Any path of the trigger input can be a sortable column.</small>}
        </Form>
      )}
    </Popover>
  )
}
