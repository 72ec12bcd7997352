import type { ConnectionView } from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { TestStep } from '../../../shared/model/findings.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { pause } from '../../support/pause.ts'
import type { Call, HandlersOf } from '../call.ts'
import { completeDraft, deleteConnection, freeName, saveConnection, savedConnection } from '../connections/editing.ts'
import { manifestOf } from '../connections/fields.ts'
import { importConnections } from '../connections/import.ts'
import { viewOf } from '../connections/registry.ts'
import { exportConnections } from '../connections/team-file.ts'
import { roundTrip } from '../round-trip/round-trip.ts'

function changed({ services }: Call, id: string): ConnectionView {
  services.broadcast({ type: 'connections' })
  return viewOf(services.connections.find(id))
}

export const connectionHandlers: HandlersOf<'app' | 'sandbox' | 'connections'> = {
  'app.status': async (_, { services }) => ({ keychain: await services.keychain.available(), home: services.home }),

  async 'sandbox.run'({ port }, call) {
    call.services.sandbox.shares = true
    call.report({ type: 'listening', url: await call.services.sandbox.start(port) })
    await pause(Number.POSITIVE_INFINITY, call.signal)
    return null
  },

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

  async 'connections.test'({ connection, draft, destination }, call) {
    const { connections, sessions, redactor } = call.services
    const known = !draft && connection ? connections.find(connection) : undefined
    const provider = draft?.provider ?? known?.provider
    if (!provider) throw new Failure('invalid-input', 'There is nothing to test.', 'Name a connection.')
    const manifest = manifestOf(provider)
    const settings = draft
      ? connections.prepared(manifest, await completeDraft(call.services, draft))
      : ((await known?.loadSettings()) ?? {})
    const steps: TestStep[] = []
    for await (const step of (await sessions.provider(provider)).test(
      settings,
      destination ?? manifest.defaultDestination?.(settings),
      call,
    )) {
      steps.push(redactor.value(step))
      call.report({ type: 'step', step })
    }
    return steps
  },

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
