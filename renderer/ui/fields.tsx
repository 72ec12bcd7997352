import { type ComponentProps, type ReactNode, useId } from 'react'

interface Labelled<Value> {
  readonly label: string
  readonly help?: ReactNode
  readonly value: Value
  readonly onChange: (value: Value) => void
}

type InputProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'>

export interface ControlProps {
  readonly id: string
  readonly 'aria-describedby'?: string
}

interface FieldProps {
  readonly label: string
  readonly help?: ReactNode
  readonly children: (control: ControlProps) => ReactNode
}

export function Field({ label, help, children }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': help ? `${id}-help` : undefined })}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  )
}

export function TextField({ label, help, onChange, ...input }: Labelled<string> & InputProps): ReactNode {
  return (
    <Field label={label} help={help}>
      {(control) => <input {...control} {...input} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  )
}

/** Blank is absent. */
export function OptionalTextField({
  value = '',
  onChange,
  ...rest
}: Labelled<string | undefined> & InputProps): ReactNode {
  return <TextField {...rest} value={value} onChange={(text) => onChange(text || undefined)} />
}

export function NumberField({ value, onChange, ...rest }: Labelled<number | undefined> & InputProps): ReactNode {
  return (
    <TextField
      type="number"
      min={1}
      {...rest}
      value={String(value ?? '')}
      onChange={(text) => onChange(text === '' ? undefined : Number(text))}
    />
  )
}

export interface Choice<Value extends string> {
  readonly value: Value
  readonly label: string
}

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  readonly value: Value
  readonly choices: readonly (Choice<Value> | Value)[]
  readonly onChange: (value: Value) => void
}

export function Select<Value extends string>({ choices, onChange, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <select {...rest} onChange={(event) => onChange(event.target.value as Value)}>
      {choices
        .map((choice) => (typeof choice === 'string' ? { value: choice, label: choice } : choice))
        .map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
    </select>
  )
}

export function SelectField<Value extends string>(props: Labelled<Value> & SelectProps<Value>): ReactNode {
  const { label, help, ...select } = props
  return (
    <Field label={label} help={help}>
      {(control) => <Select {...control} {...select} />}
    </Field>
  )
}

export function Checkbox({ label, help, value, onChange, ...input }: Labelled<boolean> & InputProps): ReactNode {
  const id = useId()
  return (
    <div className="checkbox">
      <input
        {...input}
        id={id}
        type="checkbox"
        checked={value}
        aria-describedby={help ? `${id}-help` : undefined}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  )
}
