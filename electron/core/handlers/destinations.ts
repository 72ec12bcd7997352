import pMap from 'p-map'
import type { StatsReading } from '../../../shared/commands/destinations.ts'
import type { HandlersOf } from '../call.ts'
import { listDestinations } from '../destinations/list.ts'
import { purge } from '../destinations/purge.ts'
import { destinationView } from '../destinations/view.ts'
import { compileDecoder } from '../payload/layers/binary-formats.ts'
import { parsePath } from '../payload/path.ts'
import { compileSchema } from '../payload/schema.ts'
import { openPlace } from '../places.ts'

export const destinationHandlers: HandlersOf<'destinations'> = {
  'destinations.list': ({ connection }, call) => listDestinations(call, connection),

  async 'destinations.open'(place, call) {
    const opened = await openPlace(call, place)
    if (opened.connection.kind === 'saved')
      call.services.preferences.change(opened.connection.id, opened.endpoint.name, {}, opened.endpoint.kind)
    return destinationView(call, opened)
  },

  async 'destinations.stats'({ connection, destinations, thorough }, call) {
    await call.services.sessions.get(call.services.connections.find(connection), call)
    const read = async (name: string): Promise<StatsReading> => {
      const opening = openPlace(call, { connection, destination: name })
      // One that has gone must not cost the others their counts.
      const opened = await (destinations.length > 1 ? opening.catch(() => undefined) : opening)
      const stats = await opened?.endpoint.stats?.({ thorough }, call).catch(() => undefined)
      return { name, stats, at: Date.now() }
    }
    return pMap(destinations, read, { concurrency: 8 })
  },

  async 'destinations.describe'(place, call) {
    const { endpoint } = await openPlace(call, place)
    return call.services.redactor.value((await endpoint.describe?.(call)) ?? { settings: [], tables: [], routes: [] })
  },

  async 'destinations.configure'({ connection, destination, ...changes }, { services, caller }) {
    const { id } = services.connections.find(connection)
    if (changes.schema) compileSchema(changes.schema)
    if (changes.decoder) compileDecoder(changes.decoder)
    for (const path of [...(changes.columns ?? []), changes.businessKey]) if (path) parsePath(path)
    services.preferences.change(id, destination, { ...changes, ...(changes.schema === '' && { schema: null }) })
    const preferences = services.preferences.get(id, destination)
    if (changes.schema === undefined && changes.decoder === undefined) return preferences
    for (const capture of services.captures.ownedBy(caller)) {
      if (capture.connection.id !== id || capture.origin.destination !== destination) continue
      await services.captures.worker.call('configure', capture.id, preferences)
    }
    return preferences
  },

  'destinations.purge': purge,
}
