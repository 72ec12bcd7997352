import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { type SavedWatch, savedWatch } from '../../../shared/commands/watches.ts'
import { useRunning } from '../../lib/task.ts'
import { FormAndLog } from '../../ui/FormAndLog.tsx'
import type { DestinationProps } from '../workspace/session.ts'
import { SaveWatch } from './SaveWatch.tsx'
import { useSavedWatches } from './saved-watches.ts'
import { startWatch } from './start-watch.ts'
import { TickLog } from './TickLog.tsx'
import { WatchFields } from './WatchFields.tsx'

export function WatchTab({ session, view }: DestinationProps): ReactNode {
  const { place, reader } = session
  const watch = useStore(session.store, (state) => state.watch) ?? {
    ...savedWatch.parse({ ...place, name: place.destination }),
    ...session.presentation(),
  }
  const saved = useSavedWatches().value ?? []
  const savedHere = saved.filter(
    ({ connection, destination }) => connection === place.connection && destination === place.destination,
  )
  const isWatch = useStore(reader.log, (log) => log.command === 'watches.run')
  const watching = useRunning(reader.task) && isWatch
  const change = (changed: Partial<SavedWatch>) => session.store.setState({ watch: { ...watch, ...changed } })

  function setUp(next: SavedWatch): void {
    if (isWatch) reader.task.withdraw()
    session.store.setState({ watch: next })
  }

  return (
    <FormAndLog
      start={{ label: 'Start watching', icon: Play, run: () => startWatch(watch) }}
      stop={watching && { label: 'Stop watching', run: reader.stop }}
      buttons={<SaveWatch watch={watch} replaces={saved.find(({ name }) => name === watch.name)} onChange={change} />}
      log={<TickLog reader={reader} watching={watching} />}
    >
      <fieldset className="stack" disabled={watching}>
        {savedHere.length > 0 && (
          <div className="row wrap">
            <span className="muted">Saved:</span>
            {savedHere.map((other) => (
              <button key={other.name} type="button" className="link" onClick={() => setUp(other)}>
                {other.name}
              </button>
            ))}
          </div>
        )}
        <WatchFields view={view} watch={watch} onChange={(changed) => setUp({ ...watch, ...changed })} />
      </fieldset>
    </FormAndLog>
  )
}
