import type { ConnectionView } from '../../../shared/model/connection.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Call, HandlersOf } from '../call.ts'
import { deleteConnection, freeName, saveConnection, savedConnection } from '../connections/editing.ts'
import { importConnections } from '../connections/import.ts'
import { viewOf } from '../connections/registry.ts'
import { exportConnections } from '../connections/team-file.ts'
import { testConnection } from '../connections/test-connection.ts'
import { roundTrip } from '../round-trip/round-trip.ts'

function changed({ services }: Call, id: string): ConnectionView {
  services.broadcast({ type: 'connections' })
  return viewOf(services.connections.find(id))
}

export const connectionHandlers: HandlersOf<'connections'> = {
  'connections.list'(_, { services, caller }) {
    const all = services.connections.all().map(viewOf)
    if (caller.surface !== 'agent') return all
    return all
      .filter(({ agents }) => agents.enabled && agents.grants.length > 0)
      .map((connection) => ({ ...connection, settings: {}, secretFields: [], defaultDestination: undefined }))
  },

  'connections.save': async (draft, call) => changed(call, (await saveConnection(call, draft)).id),

  async 'connections.duplicate'({ connection, name }, call) {
    const saved = savedConnection(call.services, connection)
    const secrets = await call.services.connections.storedSecrets(saved, saved.secretFields)
    const draft = {
      ...saved,
      id: undefined,
      name: name ?? freeName(call.services, `${saved.name} copy`),
      settings: { ...saved.settings, ...secrets },
    }
    return changed(call, (await saveConnection(call, draft, { incomplete: true })).id)
  },

  async 'connections.delete'({ connection }, { services }) {
    await deleteConnection(services, connection)
    services.broadcast({ type: 'connections' })
    return null
  },

  'connections.lift'({ connection, lifted }, call) {
    const { id } = savedConnection(call.services, connection)
    const { lifts } = call.services.connections
    if (lifted) lifts.set(id, Date.now() + LIMITS.liftMinutes * 60_000)
    else lifts.delete(id)
    return changed(call, id)
  },

  'connections.grant'({ connection, ...agents }, call) {
    const known = call.services.connections.find(connection)
    const { id } = known.kind === 'sandbox' ? known : savedConnection(call.services, connection)
    call.services.connectionsFile.update(({ connections, sandboxAgents }) => {
      const saved = connections.find((each) => each.id === id)
      if (saved) saved.agents = agents
      else sandboxAgents[id] = agents
    })
    return changed(call, id)
  },

  'connections.test': testConnection,
  'connections.roundTrip': roundTrip,

  async 'connections.export'({ file, connections: names }, { services }) {
    const saved = services.connections.all().filter(({ kind }) => kind === 'saved')
    const chosen = names?.map((name) => services.connections.find(savedConnection(services, name).id)) ?? saved
    await exportConnections(file, chosen)
    return { count: chosen.length }
  },

  async 'connections.import'({ file }, call) {
    const imported = await importConnections(call, file)
    call.services.broadcast({ type: 'connections' })
    return imported
  },
}
