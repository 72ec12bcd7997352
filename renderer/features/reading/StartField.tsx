import type { ReactNode } from 'react'
import type { Start } from '../../../shared/model/message.ts'
import { formatTime, localZone } from '../../lib/format.ts'
import { NumberField, OptionalTextField, SelectField, TextField } from '../../ui/fields.tsx'

interface StartFieldProps {
  /** What happens when no start is chosen. */
  readonly defaultLabel: string
  readonly value: Start | undefined
  readonly onChange: (start: Start | undefined) => void
}

export function StartField({ defaultLabel, value, onChange }: StartFieldProps): ReactNode {
  const choices: { value: string; label: string; start?: Start }[] = [
    { value: 'default', label: defaultLabel },
    { value: 'earliest', label: 'The earliest message', start: { kind: 'earliest' } },
    { value: 'latest', label: 'The end', start: { kind: 'latest' } },
    { value: 'last', label: 'The last few messages', start: { kind: 'last', count: 100 } },
    { value: 'time', label: 'A time', start: { kind: 'time', at: Date.now() - (Date.now() % 60_000) } },
    { value: 'position', label: 'An offset or position', start: { kind: 'position', position: '' } },
  ]

  return (
    <>
      <SelectField
        label="Start at"
        choices={choices}
        value={value?.kind ?? 'default'}
        onChange={(kind) => onChange(choices.find((choice) => choice.value === kind)?.start)}
      />
      {value?.kind === 'last' && (
        <NumberField
          label="How many"
          required
          value={value.count || undefined}
          onChange={(count = 0) => onChange({ ...value, count })}
        />
      )}
      {value?.kind === 'time' && (
        <TextField
          label={`Time in ${localZone}`}
          type="datetime-local"
          step="any"
          value={formatTime(value.at).replace(' ', 'T')}
          onChange={(text) => text && onChange({ ...value, at: new Date(text).getTime() })}
        />
      )}
      {value?.kind === 'position' && (
        <>
          <TextField
            label="Position"
            required
            value={value.position}
            onChange={(position) => onChange({ ...value, position })}
          />
          <OptionalTextField
            label="Partition or shard"
            placeholder="All"
            value={value.partition}
            onChange={(partition) => onChange({ ...value, partition })}
          />
        </>
      )}
    </>
  )
}
