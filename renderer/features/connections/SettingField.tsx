import { FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { bridge } from '../../lib/bridge.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Checkbox, Field, NumberField, SelectField } from '../../ui/fields.tsx'
import type { FormField } from './form-fields.ts'

interface SettingFieldProps {
  readonly field: FormField
  readonly value: Settings[string]
  /** The keychain has a secret for this field. */
  readonly stored: boolean
  readonly onChange: (value: Settings[string]) => void
}

export function SettingField(props: SettingFieldProps): ReactNode {
  const { field, value, onChange } = props
  const { label, help } = field
  if (field.type === 'boolean') {
    return <Checkbox label={label} help={help} value={Boolean(value ?? field.default)} onChange={onChange} />
  }
  if (field.enum) {
    const choices = field.default === undefined ? [{ value: '', label: 'Default' }, ...field.enum] : field.enum
    const chosen = String(value ?? field.default ?? '')
    return <SelectField {...{ label, help, choices }} value={chosen} onChange={(next) => onChange(next || undefined)} />
  }
  if (field.type !== 'string') {
    const number = typeof value === 'number' ? value : undefined
    return <NumberField {...{ label, help, onChange }} min={0} placeholder={placeholderOf(field)} value={number} />
  }
  return (
    <div className={field.input ? 'whole' : undefined}>
      <TextSetting {...props} />
    </div>
  )
}

function TextSetting({ field, value, stored, onChange }: SettingFieldProps): ReactNode {
  // A secret that is left out is kept, and an empty one is removed.
  const kept = field.secret && stored && value === undefined
  const shared = {
    value: String(value ?? ''),
    required: field.required && !kept,
    placeholder: kept ? 'Saved' : placeholderOf(field),
    onChange: (event: { target: { value: string } }) => onChange(event.target.value || undefined),
  }

  async function browse(): Promise<void> {
    const path = await bridge.request('file.choose', { title: field.label })
    if (path) onChange(path)
  }

  return (
    <Field label={field.label} help={field.help}>
      {(control) => (
        <div className="row">
          {field.input === 'multiline' ? (
            <textarea className="grow mono" {...control} {...shared} />
          ) : (
            <input className="grow" type={field.secret ? 'password' : 'text'} {...control} {...shared} />
          )}
          {field.input === 'file' && <IconButton label="Choose a file" icon={FolderOpen} onClick={browse} />}
          {kept && <Button onClick={() => onChange('')}>Remove</Button>}
        </div>
      )}
    </Field>
  )
}

function placeholderOf(field: FormField): string {
  return field.placeholder ?? String(field.default ?? '')
}
