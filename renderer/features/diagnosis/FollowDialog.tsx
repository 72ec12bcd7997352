import { type ReactNode, useState } from 'react'
import type { Place } from '../../../shared/commands/define.ts'
import type { Sighting } from '../../../shared/commands/diagnosis.ts'
import { formatLongTime, plural } from '../../lib/format.ts'
import { useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { closeDialog } from '../../ui/Dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { ListEditor } from '../../ui/ListEditor.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { PlaceLabel } from '../connections/PlaceLabel.tsx'
import { connectionIdOf, useConnections } from '../connections/store.ts'
import { PlacePicker } from '../destinations/PlacePicker.tsx'
import { TaskDialog } from '../tasks/TaskDialog.tsx'
import { openCapture } from '../workspace/store.ts'
import './diagnosis.css'

export default function FollowDialog(): ReactNode {
  const task = useTask()
  const [{ id, places }, change] = useDraft<{ id: string; places: Place[] }>({ id: '', places: [] }, task)
  const [found, setFound] = useState<{ sightings: Sighting[]; notes: string[] }>()
  const connection = useConnections((state) => state.selectedId ?? state.connections[0]?.id ?? '')

  return (
    <TaskDialog
      wide
      title="Follow an id"
      subtitle="Looks through every message read so far, on any broker, and peeks at the places that you add."
      onSubmit={async () => setFound(await task.run('diagnose.follow', { id, places }))}
      task={task}
      doing="Looking"
      submit="Follow"
    >
      <TextField
        label="Business, correlation or message id"
        className="mono"
        required
        value={id}
        onChange={(text) => change({ id: text })}
      />
      <ListEditor
        noun="place"
        addLabel="Also peek at…"
        items={places}
        blank={{ connection, destination: '' }}
        onChange={(changed) => change({ places: changed })}
      >
        {(place, changePlace, number) => <PlacePicker label={`Place ${number}`} place={place} onChange={changePlace} />}
      </ListEditor>
      {found && found.notes.length > 0 && <Notice points={found.notes} />}
      {found?.sightings.length === 0 && (
        <Notice title="It was not seen" points={['Add the queues that it may be in, dead-letter queues included.']} />
      )}
      {found && found.sightings.length > 0 && (
        <ol className="timeline" aria-label="Timeline">
          {found.sightings.map((sighting) => (
            <SightingItem key={`${sighting.capture} ${sighting.row}`} sighting={sighting} />
          ))}
        </ol>
      )}
    </TaskDialog>
  )
}

function SightingItem({ sighting }: { readonly sighting: Sighting }): ReactNode {
  const { connection, destination, capture, row, id, sentAt, receiveCount, deadLetterReason, foundAt } = sighting
  const place = { connection: connectionIdOf(connection), destination }

  async function show(): Promise<void> {
    closeDialog()
    const shown = openCapture(capture, place, 'A copy peeked while following an id').store.getState().capture
    // With no filter or order, a row's index is its number.
    await shown?.setView({ where: '', onlyInvalid: false, between: undefined, sort: undefined })
    shown?.selection.only({ index: row, row })
  }

  return (
    <li className="row">
      <div className="grow">
        <strong className="numeric">{sentAt === undefined ? 'At an unknown time' : formatLongTime(sentAt)}</strong>
        <p>
          <PlaceLabel place={place} /> {deadLetterReason && <Badge tone="bad">{deadLetterReason}</Badge>}
        </p>
        <small>
          {[id && `Message ${id}`, receiveCount !== undefined && plural(receiveCount, 'receive'), `found at ${foundAt}`]
            .filter(Boolean)
            .join(' · ')}
        </small>
      </div>
      <Button onClick={show}>Show</Button>
    </li>
  )
}
