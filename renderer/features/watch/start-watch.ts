import type { SavedWatch } from '../../../shared/commands/watches.ts'
import { run } from '../../lib/bridge.ts'
import { orToast, showToast } from '../../ui/Toasts.tsx'
import { useConnections } from '../connections/store.ts'
import type { Session } from '../workspace/session.ts'
import { sessionAt } from '../workspace/store.ts'

export function startWatch(watch: SavedWatch): Session {
  const { connection, destination, name: _name, enabled: _enabled, startWithApp: _startWithApp, ...settings } = watch
  const session = sessionAt({ connection, destination })
  session.store.setState({ tab: 'watch', watch })
  void session.reader.read('watches.run', settings)
  return session
}

export async function startWatchesWithApp(): Promise<void> {
  const saved = (await orToast(run('watches.list', {}))) ?? []
  const { connections } = useConnections.getState()
  const due = saved.filter(({ enabled, startWithApp }) => enabled && startWithApp)
  const started = due.flatMap((watch) => {
    const connection = connections.find(({ id }) => id === watch.connection)
    if (!connection) return []
    const place = `${watch.destination} on ${connection.name}`
    // A destination runs one read at a time.
    const first = due.find((other) => other.connection === watch.connection && other.destination === watch.destination)
    if (first !== watch) return `${watch.name} is not started, since ${first?.name} watches ${place}.`
    startWatch(watch)
    return `${watch.name}: ${place}`
  })
  if (started.length === 0) return
  const title = 'Starting saved watches. Open one to see its ticks, or any question it has.'
  showToast({ tone: 'info', title, points: started })
}
