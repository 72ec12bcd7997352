import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { Metadata, status } from '@grpc/grpc-js'
import { load } from '@grpc/proto-loader'
import { grpcError, PROTO_OPTIONS, packageFiles, serveGrpc, unary } from './grpc.ts'
import { LOOPBACK } from './process.ts'

const ORG_ID = '00D000000000001'
/** Replay IDs have gaps, so nothing may be computed from them. */
const REPLAY_STEP = 7

/** A MOCK of Salesforce's Pub/Sub API on its own `.proto`. It shows that the wire format is right, not how Salesforce behaves. */
export async function startSalesforceMock() {
  const files = await packageFiles('salesforce-pubsub-api-client', '5.5.2')
  const definitions = await load(join(files, 'pubsub_api.proto'), PROTO_OPTIONS)
  const topics = new Map()
  const schemas = new Map()
  const changes = new EventEmitter().setMaxListeners(0)
  const state = { token: `${ORG_ID}!made-up-session`, delivered: 0, lastReplayId: 0 }

  function check(metadata) {
    const [token, tenant, instance] = ['accesstoken', 'tenantid', 'instanceurl'].map((name) => metadata.get(name)[0])
    if (token !== state.token || tenant !== ORG_ID || !instance) throw grpcError(status.UNAUTHENTICATED, 'Bad session.')
  }
  function topicNamed(name) {
    if (!topics.has(name)) throw grpcError(status.PERMISSION_DENIED, 'No such topic exists or no authorization.')
    return topics.get(name)
  }
  function nextReplayId() {
    const replayId = Buffer.alloc(8)
    state.lastReplayId += REPLAY_STEP
    replayId.writeBigUInt64BE(BigInt(state.lastReplayId))
    return replayId
  }
  function publish(topicName, events) {
    const topic = topicNamed(topicName)
    const stored = events.map((event) => ({ event: { schemaId: topic.schemaId, ...event }, replayId: nextReplayId() }))
    topic.events.push(...stored)
    changes.emit('event')
    return { results: stored.map(({ replayId }) => ({ replayId })) }
  }
  function firstIndex({ events }, { replayPreset, replayId }) {
    if (replayPreset !== 'CUSTOM') return replayPreset === 'EARLIEST' ? 0 : events.length
    const index = events.findIndex((event) => event.replayId.equals(replayId))
    if (index >= 0) return index + 1
    const metadata = new Metadata()
    metadata.set('error-code', 'sfdc.platform.eventbus.grpc.subscription.fetch.replayid.corrupted')
    throw grpcError(status.INVALID_ARGUMENT, 'The replay ID is not valid.', { metadata })
  }
  function subscribe(call) {
    let topic = null
    let next = 0
    let requested = 0
    const deliver = () => {
      const events = topic?.events.slice(next, next + requested) ?? []
      if (events.length === 0) return
      next += events.length
      requested -= events.length
      state.delivered += events.length
      call.write({ events, latestReplayId: events.at(-1).replayId, pendingNumRequested: requested })
    }
    const keepAlive = () => call.write({ events: [], latestReplayId: topic?.events.at(-1)?.replayId })
    changes.on('event', deliver).on('keepalive', keepAlive)
    call.on('cancelled', () => changes.off('event', deliver).off('keepalive', keepAlive))
    call.on('data', (request) => {
      try {
        check(call.metadata)
        if (!topic) next = firstIndex(topicNamed(request.topicName), request)
        topic = topicNamed(request.topicName)
        requested += request.numRequested
        if (requested > 100) throw grpcError(status.INVALID_ARGUMENT, 'Too many events were requested.')
        deliver()
      } catch (error) {
        call.emit('error', error)
      }
    })
  }
  const handlers = {
    GetTopic: ({ topicName }) => ({
      ...topicNamed(topicName),
      canSubscribe: true,
      canPublish: topicName.startsWith('/event/'),
    }),
    GetSchema: ({ schemaId }) => ({ schemaId, schemaJson: JSON.stringify(schemas.get(schemaId)) }),
    Publish: ({ topicName, events }) => publish(topicName, events),
  }
  const server = await serveGrpc([
    [definitions['eventbus.v1.PubSub'], { ...unary(handlers, check), Subscribe: subscribe }],
  ])

  return {
    ...server,
    state,
    topics,
    publish,
    settings: (port = server.port) => ({
      instanceUrl: `http://${LOOPBACK}:${port}`,
      endpoint: `http://${LOOPBACK}:${port}`,
      accessToken: state.token,
    }),
    createTopic(name: string, schema: object) {
      const schemaId = `schema-${schemas.size}`
      schemas.set(schemaId, schema)
      topics.set(name, { topicName: name, schemaId, events: [] })
      return name
    },
    keepAlive: () => changes.emit('keepalive'),
  }
}
