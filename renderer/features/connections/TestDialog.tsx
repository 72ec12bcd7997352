import type { ReactNode } from 'react'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { useRunning } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { Button } from '../../ui/Button.tsx'
import { Field, NumberField, OptionalTextField } from '../../ui/fields.tsx'
import { DestinationInput } from '../destinations/DestinationInput.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
import { currentSession } from '../workspace/store.ts'
import { Steps, useSteps } from './Steps.tsx'

export default function TestDialog({ connection }: { readonly connection: ConnectionView }): ReactNode {
  const { task, steps, run } = useSteps()
  const [{ destination, ...webhook }, change] = useDraft<{
    destination: string
    publicBaseUrl?: string
    port?: number
  }>({ destination: currentSession()?.place.destination ?? connection.defaultDestination ?? '' }, task)
  const running = useRunning(task)

  return (
    <TaskDialog
      title={`Test ${connection.name}`}
      subtitle="A test changes nothing. A round trip sends one marked message, fails it once on purpose, and acknowledges it."
      onSubmit={() => run('connections.test', { connection: connection.id, destination: destination || undefined })}
      task={task}
      doing="Testing"
      submit="Test"
      buttons={
        <Button
          disabled={running || !destination}
          onClick={() => run('connections.roundTrip', { connection: connection.id, destination, ...webhook })}
        >
          Round trip
        </Button>
      }
    >
      <Field label="Destination" help="Optional for a test; a round trip needs one, outside production.">
        {(control) => (
          <DestinationInput
            {...control}
            connection={connection.id}
            value={destination}
            onChange={(name) => change({ destination: name })}
          />
        )}
      </Field>
      <details>
        <summary>Webhook, for a topic's round trip</summary>
        <div className="fields">
          <OptionalTextField
            label="Public base URL"
            type="url"
            value={webhook.publicBaseUrl}
            onChange={(publicBaseUrl) => change({ publicBaseUrl })}
          />
          <NumberField label="Local port" value={webhook.port} onChange={(port) => change({ port })} />
        </div>
      </details>
      <Steps steps={steps} />
    </TaskDialog>
  )
}
