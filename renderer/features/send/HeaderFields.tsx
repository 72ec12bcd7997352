import type { ReactNode } from 'react'
import { NUMERIC_TYPES, type ScalarType, TEXTUAL_TYPES, type TypedHeader } from '../../../shared/model/headers.ts'
import { Select } from '../../ui/fields.tsx'
import { ListEditor } from '../../ui/ListEditor.tsx'

export interface HeaderDraft {
  readonly name: string
  readonly type: ScalarType | 'boolean'
  readonly value: string
}

const TYPES: readonly HeaderDraft['type'][] = [...TEXTUAL_TYPES, 'boolean', ...NUMERIC_TYPES]
const HINTS: Partial<Record<HeaderDraft['type'], string>> = {
  binary: 'base64',
  timestamp: 'milliseconds since 1970',
  boolean: 'true or false',
}

export function toHeader({ name, type, value }: HeaderDraft): TypedHeader {
  return type === 'boolean' ? { name, type, value: value === 'true' } : { name, type, value }
}

interface HeaderFieldsProps {
  readonly headers: readonly HeaderDraft[]
  readonly onChange: (headers: HeaderDraft[]) => void
}

export function HeaderFields({ headers, onChange }: HeaderFieldsProps): ReactNode {
  return (
    <ListEditor<HeaderDraft>
      noun="header"
      items={headers}
      blank={{ name: '', type: 'string', value: '' }}
      onChange={onChange}
    >
      {({ name, type, value }, change, number) => (
        <>
          <input
            aria-label={`Header ${number} name`}
            placeholder="Name"
            required
            value={name}
            onChange={(event) => change({ name: event.target.value })}
          />
          <Select
            aria-label={`Header ${number} type`}
            choices={TYPES}
            value={type}
            onChange={(chosen) => change({ type: chosen })}
          />
          <input
            aria-label={`Header ${number} value`}
            placeholder={HINTS[type] ?? 'Value'}
            {...(type === 'boolean' && { required: true, pattern: 'true|false' })}
            value={value}
            onChange={(event) => change({ value: event.target.value })}
          />
        </>
      )}
    </ListEditor>
  )
}
