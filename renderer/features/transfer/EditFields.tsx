import { Pencil } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Edit } from '../../../shared/commands/transfers.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Autocomplete } from '../../ui/Autocomplete.tsx'
import { Button } from '../../ui/Button.tsx'
import { Editor, languageOf } from '../../ui/editor/Editor.tsx'
import { ListEditor } from '../../ui/ListEditor.tsx'
import { pathSuggestions } from '../messages/path-suggestions.ts'
import type { Source } from './plan.ts'

interface EditFieldsProps {
  readonly source: Source
  readonly edit: Edit
  readonly onChange: (edit: Edit) => void
}

const VALUE_HINTS = ['{{uuid}}', '{{now}}', '{{n}}'].map((text) => ({ text }))

export function EditFields({ source, edit, onChange }: EditFieldsProps): ReactNode {
  const { capture, rows } = source.kind === 'selection' ? source.selection : { capture: undefined, rows: undefined }
  const row = rows?.length === 1 ? rows[0] : undefined
  const body = useQuery('captures.message', capture && row !== undefined ? { capture, row } : undefined).value?.body
  const found = useQuery('captures.paths', capture ? { capture } : undefined).value
  const paths = pathSuggestions(found).filter(({ text }) => /^(json|headers)[.[]/.test(text))

  return (
    <div className="stack tight">
      <div className="row">
        <h3 className="grow">Changes</h3>
        {/* An edit of a shortened body would cut off the rest of it. */}
        {body?.editable && !body.shortened && (
          <Button
            tone="quiet"
            icon={Pencil}
            onClick={() => onChange({ ...edit, content: edit.content === undefined ? body.decoded : undefined })}
          >
            {edit.content === undefined ? 'Edit the body' : 'Discard the edit'}
          </Button>
        )}
      </div>
      {body && edit.content !== undefined && (
        <Editor
          label="Edited body"
          focused
          language={languageOf(body)}
          text={edit.content}
          onChange={(content) => onChange({ ...edit, content })}
        />
      )}
      <ListEditor
        noun="field"
        addLabel="Set a field"
        items={edit.set}
        blank={{ path: '', value: '' }}
        onChange={(set) => onChange({ ...edit, set })}
      >
        {({ path, value }, change, number) => (
          <>
            <Autocomplete
              aria-label={`Field ${number} path`}
              className="mono"
              placeholder="json.id"
              required
              suggestions={paths}
              value={path}
              onChange={(text) => change({ path: text })}
            />
            =
            <Autocomplete
              aria-label={`Field ${number} value`}
              className="mono"
              placeholder="A value, {{uuid}}, {{now}} or {{n}}"
              suggestions={VALUE_HINTS}
              value={value}
              onChange={(text) => change({ value: text })}
            />
          </>
        )}
      </ListEditor>
    </div>
  )
}
