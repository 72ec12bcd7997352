import type { SavedWatch, WatchSettings } from '../../../shared/commands/watches.ts'
import { run } from '../../lib/bridge.ts'
import { showToast } from '../../ui/Toasts.tsx'
import { useConnections } from '../connections/store.ts'
import type { Session } from '../workspace/session.ts'
import { sessionAt } from '../workspace/store.ts'

export function settingsOf({
  name: _name,
  enabled: _enabled,
  startWithApp: _start,
  ...settings
}: SavedWatch): WatchSettings {
  return settings
}

export function startWatch({ connection, destination, ...settings }: WatchSettings): Session {
  const session = sessionAt({ connection, destination })
  session.showTab('watch')
  void session.reader.read('watches.run', settings)
  return session
}

export async function startWatchesWithApp(): Promise<void> {
  const saved = await run('watches.list', {})
  const { connections } = useConnections.getState()
  const started: string[] = []
  for (const watch of saved.ok ? saved.value : []) {
    const connection = connections.find(({ id, name }) => watch.connection === id || watch.connection === name)
    // The connection may have been tagged as production since the watch was saved.
    if (!watch.enabled || !watch.startWithApp || !connection || connection.environment === 'production') continue
    startWatch({ ...settingsOf(watch), connection: connection.id })
    started.push(`${watch.name}: ${watch.destination} on ${connection.name}`)
  }
  if (started.length > 0)
    showToast({
      tone: 'info',
      title: 'Starting saved watches. Open one to see its ticks, or any question it has.',
      points: started,
    })
}
