import type { ReactNode } from 'react'
import type { Place } from '../../../shared/commands/define.ts'
import { Field, Select } from '../../ui/fields.tsx'
import { EnvironmentBadge } from '../connections/EnvironmentBadge.tsx'
import { useConnections } from '../connections/store.ts'
import { DestinationInput } from './DestinationInput.tsx'

interface PlacePickerProps {
  /** Begins each label, as in "Target connection". */
  readonly label: string
  /** What a blank destination means. Without it, one is required. */
  readonly blank?: string
  readonly place: Place
  readonly onChange: (place: Place) => void
}

export function PlacePicker({ label, blank, place, onChange }: PlacePickerProps): ReactNode {
  const connections = useConnections((state) => state.connections)
  const environment = connections.find(({ id }) => id === place.connection)?.environment
  return (
    <div className="fields two grow">
      <Field label={`${label} connection`}>
        {(control) => (
          <div className="row">
            <Select
              {...control}
              className="grow"
              choices={connections.map(({ id, name }) => ({ value: id, label: name }))}
              value={place.connection}
              onChange={(connection) => onChange({ connection, destination: '' })}
            />
            {environment && <EnvironmentBadge environment={environment} />}
          </div>
        )}
      </Field>
      <Field label={`${label} destination`}>
        {(control) => (
          <DestinationInput
            {...control}
            key={place.connection}
            connection={place.connection}
            required={!blank}
            placeholder={blank}
            value={place.destination}
            onChange={(destination) => onChange({ ...place, destination })}
          />
        )}
      </Field>
    </div>
  )
}
