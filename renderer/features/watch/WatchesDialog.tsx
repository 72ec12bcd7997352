import { Timer, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SavedWatch } from '../../../shared/commands/watches.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { closeDialog, Dialog } from '../../ui/Dialog.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { Checkbox } from '../../ui/fields.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { DataTable } from '../../ui/tables.tsx'
import { PlaceLabel } from '../connections/PlaceLabel.tsx'
import { openPlace } from '../workspace/store.ts'
import { deleteWatch, saveWatch, useSavedWatches } from './saved-watches.ts'
import { startWatch } from './start-watch.ts'
import { OUTCOMES } from './WatchFields.tsx'

export default function WatchesDialog(): ReactNode {
  const { value: watches, problem } = useSavedWatches()

  function start(watch: SavedWatch): void {
    closeDialog()
    openPlace(startWatch(watch).place)
  }

  const rows = watches?.map((watch) => [
    <div key="name">
      <strong>{watch.name}</strong>
      <br />
      <small>
        <PlaceLabel place={watch} />
      </small>
    </div>,
    <code key="cron">{watch.cron ?? 'continuous'}</code>,
    outcomeOf(watch),
    <div key="actions" className="row">
      <Checkbox label="Enabled" value={watch.enabled} onChange={(enabled) => saveWatch({ ...watch, enabled })} />
      <Checkbox
        label="Start with the app"
        value={watch.startWithApp}
        onChange={(startWithApp) => saveWatch({ ...watch, startWithApp })}
      />
      <Button disabled={!watch.enabled} onClick={() => start(watch)}>
        Start
      </Button>
      <IconButton label={`Delete ${watch.name}`} icon={Trash2} onClick={() => deleteWatch(watch.name)} />
    </div>,
  ])

  return (
    <Dialog wide title="Saved watches" status={<ProblemNotice problem={problem} />}>
      {rows?.length === 0 ? (
        <Empty icon={Timer} title="No saved watches">
          Open a queue, set a schedule under Watch, and save it.
        </Empty>
      ) : (
        <DataTable label="Saved watches" columns={['Watch', 'Schedule', 'Outcome', '']} rows={rows ?? []} />
      )}
    </Dialog>
  )
}

function outcomeOf({ outcome, postTo }: SavedWatch): string {
  const label = OUTCOMES.find(({ value }) => value === outcome)?.label ?? outcome
  return postTo ? `POST it; a 2xx deletes it, or else ${label.toLowerCase()}` : label
}
