import { Play, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { type SavedWatch, watchSettings } from '../../../shared/commands/watches.ts'
import { run } from '../../lib/bridge.ts'
import { useRunning } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Checkbox, TextField } from '../../ui/fields.tsx'
import { Popover } from '../../ui/Popover.tsx'
import { orToast, showToast } from '../../ui/Toasts.tsx'
import { useConnection } from '../connections/store.ts'
import type { DestinationProps } from '../workspace/session.ts'
import { settingsOf, startWatch } from './start-watch.ts'
import { TickLog } from './TickLog.tsx'
import { WatchFields } from './WatchFields.tsx'

export function WatchTab({ session, view }: DestinationProps): ReactNode {
  const { place, reader } = session
  const [watch, change] = useDraft<SavedWatch>(() => ({
    ...watchSettings.parse(place),
    ...session.presentation(),
    name: place.destination,
    enabled: true,
    startWithApp: false,
  }))
  const saved = useQuery('watches.list', {})
  const savedHere = (saved.value ?? []).filter(
    ({ connection, destination }) => connection === place.connection && destination === place.destination,
  )
  const production = useConnection(place.connection)?.environment === 'production'
  const reading = useRunning(reader.task)
  const watching = useStore(reader.log, (log) => log.command === 'watches.run') && reading

  async function save(): Promise<void> {
    if ((await orToast(run('watches.save', watch))) === null) showToast({ tone: 'good', title: `Saved ${watch.name}` })
    saved.reload()
  }

  return (
    <div className="form-and-log">
      <div className="column">
        <Form id={session.key} className="scrolling page" onSubmit={() => startWatch(settingsOf(watch))}>
          {savedHere.length > 0 && (
            <div className="row wrap">
              <span className="muted">Saved:</span>
              {savedHere.map((other) => (
                <button
                  key={other.name}
                  type="button"
                  className="link"
                  onClick={() =>
                    change({ postTo: undefined, shape: undefined, visibilitySeconds: undefined, ...other })
                  }
                >
                  {other.name}
                </button>
              ))}
            </div>
          )}
          <WatchFields view={view} watch={watch} onChange={change} />
        </Form>
        <div className="form-foot">
          {watching ? (
            <Button key="stop" icon={Square} onClick={reader.stop}>
              Stop watching
            </Button>
          ) : (
            <Button key="start" tone="primary" icon={Play} type="submit" form={session.key}>
              Start watching
            </Button>
          )}
          <Popover label="Save this watch" button={{ children: 'Save…' }}>
            {(close) => (
              <div className="stack">
                <TextField label="Name" value={watch.name} onChange={(name) => change({ name })} />
                <Checkbox
                  label="Start with the app"
                  help={production && 'Not on a production connection.'}
                  disabled={production}
                  value={watch.startWithApp}
                  onChange={(startWithApp) => change({ startWithApp })}
                />
                <Button tone="primary" onClick={() => save().then(close)}>
                  Save
                </Button>
              </div>
            )}
          </Popover>
        </div>
      </div>
      <TickLog reader={reader} watching={watching} />
    </div>
  )
}
