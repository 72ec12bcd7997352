import type { ReactNode } from 'react'
import type { DestinationView } from '../../../shared/commands/destinations.ts'
import { DEFAULT_CRON, type WatchSettings } from '../../../shared/commands/watches.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { useTicks } from '../../lib/clock.ts'
import { formatTime, localZone } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Checkbox, NumberField, OptionalTextField, SelectField, TextField } from '../../ui/fields.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { shapeChoices } from '../inspector/shape-choices.ts'

interface WatchFieldsProps {
  readonly view: DestinationView
  readonly watch: WatchSettings
  readonly onChange: (change: Partial<WatchSettings>) => void
}

export const OUTCOMES = [
  { value: 'release', label: 'Release it' },
  { value: 'hold', label: 'Hold it' },
  { value: 'leave', label: 'Let it time out' },
  { value: 'ack', label: 'Delete it' },
] as const

export function WatchFields({ view, watch, onChange }: WatchFieldsProps): ReactNode {
  const { cron } = watch
  return (
    <>
      <div className="stack tight">
        {cron !== null && <Schedule cron={cron} onChange={(text) => onChange({ cron: text })} />}
        <Checkbox
          label="Poll continuously"
          value={cron === null}
          onChange={(on) => onChange({ cron: on ? null : DEFAULT_CRON })}
        />
      </div>
      <div className="fields two">
        <NumberField
          label="Most per tick"
          required
          value={watch.maxPerTick}
          onChange={(maxPerTick) => onChange({ maxPerTick })}
        />
        <NumberField
          label="Batch size"
          required
          max={LIMITS.heldMessages}
          value={watch.batchSize}
          onChange={(batchSize) => onChange({ batchSize })}
        />
        <NumberField
          label={view.receive?.timer === 'broker' ? 'Visibility timeout (s)' : 'Hold timer (s)'}
          placeholder={String(view.receive?.defaultSeconds)}
          value={watch.visibilitySeconds}
          onChange={(visibilitySeconds) => onChange({ visibilitySeconds })}
        />
        <NumberField
          label="Long poll (s)"
          required
          min={0}
          max={20}
          value={watch.waitSeconds}
          onChange={(waitSeconds) => onChange({ waitSeconds })}
        />
        <SelectField
          label={watch.postTo ? 'Without a 2xx' : 'After each message'}
          choices={OUTCOMES}
          value={watch.outcome}
          onChange={(outcome) => onChange({ outcome })}
        />
        <SelectField
          label="Shape to POST"
          disabled={!watch.postTo}
          choices={shapeChoices(view)}
          value={watch.shape ?? ''}
          onChange={(shape) => onChange({ shape: shape || undefined })}
        />
      </div>
      <OptionalTextField
        label="POST to a local handler"
        type="url"
        placeholder="http://localhost:3000/handle"
        help="A 2xx answer acknowledges the message."
        value={watch.postTo}
        onChange={(postTo) => onChange({ postTo })}
      />
      {watch.postTo && (
        <Checkbox
          label="Include handles"
          value={watch.includeHandles ?? false}
          onChange={(includeHandles) => onChange({ includeHandles })}
        />
      )}
    </>
  )
}

function Schedule({ cron, onChange }: { readonly cron: string; readonly onChange: (cron: string) => void }): ReactNode {
  const { value: ticks, problem } = useQuery('watches.preview', { cron }, useTicks(5_000))
  const today = formatTime(Date.now()).slice(0, 11)
  const next = ticks?.map((at) => formatTime(at).slice(0, -4).replace(today, '')).join(', ')
  return (
    <>
      <TextField
        label="Schedule (six fields, seconds first)"
        className="mono"
        required
        help={next && `Next, in ${localZone}: ${next}`}
        value={cron}
        onChange={onChange}
      />
      <ProblemNotice problem={problem} />
    </>
  )
}
