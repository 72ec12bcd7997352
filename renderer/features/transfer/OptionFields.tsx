import type { ReactNode } from 'react'
import { Checkbox, NumberField } from '../../ui/fields.tsx'
import { WhereField } from '../filter/WhereField.tsx'
import type { Transfer, TransferOptions } from './plan.ts'

interface OptionFieldsProps {
  readonly transfer: Transfer
  readonly options: TransferOptions
  readonly onChange: (change: Partial<TransferOptions>) => void
}

type Choice = Pick<TransferOptions, 'where' | 'max'>

export function ChoiceFields({
  options,
  onChange,
}: {
  options: Choice
  onChange: (change: Choice) => void
}): ReactNode {
  return (
    <div className="fields two">
      <WhereField value={options.where} onChange={(where) => onChange({ where })} />
      <NumberField label="Most messages" placeholder="All" value={options.max} onChange={(max) => onChange({ max })} />
    </div>
  )
}

export function PaceFields({ transfer: { verb, source }, options, onChange }: OptionFieldsProps): ReactNode {
  return (
    <details>
      <summary>{verb === 'replay' ? 'Rate, repeats and envelopes' : 'Rate and engine'}</summary>
      <div className="fields two">
        <NumberField
          label="Messages a second"
          placeholder="No limit"
          min={0.001}
          step="any"
          value={options.perSecond}
          onChange={(perSecond) => onChange({ perSecond })}
        />
        {verb === 'replay' && (
          <>
            <NumberField
              label="Copies of each"
              placeholder="1"
              value={options.repeat}
              onChange={(repeat) => onChange({ repeat })}
            />
            <Checkbox
              label="Keep the original spacing"
              help="Waits between messages as long as their senders did."
              value={options.keepSpacing ?? false}
              onChange={(keepSpacing) => onChange({ keepSpacing })}
            />
            <Checkbox
              label="Keep envelopes"
              help="Otherwise a topic gets the inner message, so it is wrapped once."
              value={options.keepEnvelope ?? false}
              onChange={(keepEnvelope) => onChange({ keepEnvelope })}
            />
          </>
        )}
        {source.kind === 'destination' && source.handOver && verb !== 'copy' && (
          <Checkbox
            label="Let the broker do it"
            help="Moves the whole queue, and carries on after you quit."
            value={options.handOver ?? false}
            onChange={(handOver) => onChange({ handOver })}
          />
        )}
      </div>
    </details>
  )
}
