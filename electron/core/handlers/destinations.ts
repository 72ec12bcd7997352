import type { DestinationList, DestinationView, StatsReading } from '../../../shared/commands/destinations.ts'
import type { Destination } from '../../../shared/model/destination.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { isGranted } from '../agent-policy.ts'
import type { Call, HandlersOf } from '../call.ts'
import { manifestOf } from '../connections/fields.ts'
import { compileDecoder } from '../payload/layers/binary-formats.ts'
import { parsePath } from '../payload/path.ts'
import { compileSchema } from '../payload/schema.ts'
import { capability, type Opened, openPlace, placeLabel, productionPoints, statsIfAny } from '../places.ts'
import { holdLimits } from '../reading/receive.ts'
import { counted } from '../wording.ts'

async function list(call: Call, reference: string): Promise<DestinationList> {
  const { connections, sessions, preferences, redactor } = call.services
  const connection = connections.find(reference)
  const { link } = await sessions.get(connection, call)
  let unlisted = link.list ? undefined : 'This kind of connection has no list; open a destination by name.'
  const listed =
    (await link.list?.(call).catch((error: unknown) => {
      if (!(error instanceof Failure) || !['forbidden', 'unsupported'].includes(error.code)) throw error
      unlisted = redactor.text(`${error.message} ${error.hint}`)
      return []
    })) ?? []

  const byName = new Map<string, Destination>(listed.map((destination) => [destination.name, destination]))
  const remembered = preferences.remembered(connection.id)
  const preset = manifestOf(connection.provider).defaultDestination?.(await connection.loadSettings())
  const others = remembered.filter(({ starred }) => starred || unlisted)
  if (preset && unlisted && !others.some(({ name }) => name === preset)) {
    const endpoint = await link.open(preset, {}, call).catch(() => undefined)
    others.push({ name: endpoint?.name ?? preset, kind: endpoint?.kind, starred: false })
  }
  for (const { name, kind = 'queue' } of others) if (!byName.has(name)) byName.set(name, { name, kind })
  const starred = new Set(remembered.filter((each) => each.starred).map(({ name }) => name))
  const isShown = ({ name }: Destination): boolean =>
    call.caller.surface !== 'agent' || isGranted(connection.agents, 'list', name)
  const destinations = [...byName.values()]
    .filter(isShown)
    .map((each) => ({ ...each, starred: starred.has(each.name) }))
  return { destinations, unlisted, at: Date.now() }
}

async function viewOf(call: Call, { endpoint, provider, connection }: Opened): Promise<DestinationView> {
  const { name, kind, browse, tap, receive } = endpoint
  const positioned = browse?.positioned === true
  const cost = browse ? 'Browsing changes nothing: no message is taken, and no count or position moves.' : receive?.cost
  return {
    ...{ name, kind },
    peek: cost === undefined ? undefined : { cost, positioned },
    tail: positioned ? { positioned } : tap && { creates: tap.creates, positioned },
    receive: receive && {
      ...holdLimits(receive),
      releaseScope: receive.releaseScope,
      timer: receive.visibility ? 'broker' : 'ours',
      deadLetterTo: await receive.deadLetterRoute?.(call).catch(() => undefined),
    },
    send: endpoint.publish !== undefined,
    purge: endpoint.purge !== undefined,
    webhook: endpoint.webhook !== undefined,
    handOver: endpoint.handOver !== undefined,
    actions: (endpoint.actions ?? []).map(({ name, label, effect, fields }) => ({ name, label, effect, fields })),
    shapes: (provider.shapes ?? []).map(({ id, label }) => ({ id, label })),
    preferences: call.services.preferences.get(connection.id, name),
  }
}

export const destinationHandlers: HandlersOf<'destinations'> = {
  'destinations.list': ({ connection }, call) => list(call, connection),

  async 'destinations.open'(place, call) {
    const opened = await openPlace(call, place)
    if (opened.connection.kind === 'saved')
      call.services.preferences.change(opened.connection.id, opened.endpoint.name, {}, opened.endpoint.kind)
    return viewOf(call, opened)
  },

  async 'destinations.stats'({ connection, destinations, thorough }, call) {
    await call.services.sessions.get(call.services.connections.find(connection), call)
    const readings: StatsReading[] = []
    const read = async (name: string): Promise<StatsReading> => {
      const opening = openPlace(call, { connection, destination: name })
      // One that has gone must not cost the others their counts.
      const opened = await (destinations.length > 1 ? opening.catch(() => undefined) : opening)
      const stats = await opened?.endpoint.stats?.({ thorough }, call).catch(() => undefined)
      return { name, stats, at: Date.now() }
    }
    for (let from = 0; from < destinations.length; from += 8)
      readings.push(...(await Promise.all(destinations.slice(from, from + 8).map(read))))
    return readings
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

  async 'destinations.purge'({ dryRun, ...place }, call) {
    const opened = await openPlace(call, place)
    const { name } = opened.endpoint
    capability(opened, 'purge')
    const { depth: about } = await statsIfAny(call, opened)
    if (dryRun) return { about, dryRun }
    if (call.consent.typedName !== name) {
      const points = [
        `Every message in it is deleted${about === undefined ? '' : `: about ${counted(about)} now`}.`,
        'A purge cannot be undone.',
        ...productionPoints(opened),
      ]
      throw new Failure('needs-consent', `Purge ${placeLabel(opened)}?`, 'Type its name to go on.', {
        kind: 'type-name',
        points,
        name,
      })
    }
    await opened.endpoint.purge?.(call)
    return { about, dryRun }
  },
}
