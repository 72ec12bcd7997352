import type { ReactNode } from 'react'
import type { SendField } from '../../../shared/providers/manifest.ts'
import { SelectField, TextField } from '../../ui/fields.tsx'

/** A field that is left blank is absent. */
export type FieldValues = Readonly<Record<string, string>>

interface ProtocolFieldsProps {
  readonly fields: readonly SendField[]
  readonly values: FieldValues
  readonly onChange: (values: FieldValues) => void
}

export function ProtocolFields({ fields, values, onChange }: ProtocolFieldsProps): ReactNode {
  return fields.map(({ name, label, help, type, choices = type === 'boolean' ? ['true', 'false'] : undefined }) => {
    const { [name]: value = '', ...others } = values
    const field = {
      label,
      help,
      value,
      onChange: (text: string) => onChange(text ? { ...others, [name]: text } : others),
    }
    return choices ? (
      <SelectField key={name} {...field} choices={[{ value: '', label: 'Default' }, ...choices]} />
    ) : (
      <TextField key={name} {...field} />
    )
  })
}
