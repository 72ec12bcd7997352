import { randomUUID } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { status } from '@grpc/grpc-js'
import { fromJSON } from '@grpc/proto-loader'
import { grpcError, PROTO_OPTIONS, packageFiles, serveGrpc, unary } from './grpc.ts'
import { LOOPBACK } from './process.ts'

const PROJECT = 'projects/demo'
/** Small, so that every listing needs several pages. */
const PAGE = 3

/** A MOCK of Google Pub/Sub on Google's own API definition. It shows that the wire format is right, not how Google behaves. */
export async function startPubSubMock({ tls = undefined, check = undefined } = {}) {
  const files = await packageFiles('@google-cloud/pubsub', '6.5.2')
  const definitions = fromJSON(
    JSON.parse(await readFile(join(files, 'build/protos/protos.json'), 'utf8')),
    PROTO_OPTIONS,
  )
  const topics = new Map()
  const subscriptions = new Map()
  let published = 0

  function find(map, name) {
    if (!map.has(name)) throw grpcError(status.NOT_FOUND, `Resource not found (resource=${name}).`)
    return map.get(name)
  }
  const page = (field, items, { pageToken }) => {
    const end = Number(pageToken) + PAGE
    return { [field]: items.slice(Number(pageToken), end), nextPageToken: end < items.length ? String(end) : '' }
  }
  const subscribersOf = (topic) => [...subscriptions.values()].filter((subscription) => subscription.topic === topic)
  const visible = (name) => find(subscriptions, name).backlog.filter(({ hiddenUntil }) => hiddenUntil <= Date.now())
  // As at Google, a lapsed or unknown ack ID is answered with OK and changes nothing.
  const leased = ({ subscription, ackIds }) =>
    find(subscriptions, subscription).backlog.filter(
      (entry) => ackIds.includes(entry.ackId) && entry.hiddenUntil > Date.now(),
    )

  const publisher = {
    GetTopic: ({ topic }) => find(topics, topic),
    ListTopics: (request) => page('topics', [...topics.values()], request),
    ListTopicSubscriptions: (request) =>
      page(
        'subscriptions',
        subscribersOf(request.topic).map(({ name }) => name),
        request,
      ),
    Publish({ topic, messages }) {
      const { refuses } = find(topics, topic)
      if (refuses && messages.some(refuses)) throw grpcError(status.INVALID_ARGUMENT, 'It does not fit the schema.')
      const publishTime = { seconds: Math.floor(Date.now() / 1000), nanos: (Date.now() % 1000) * 1e6 }
      const stored = messages.map((message) => ({ ...message, messageId: String(++published), publishTime }))
      for (const { backlog } of subscribersOf(topic)) {
        backlog.push(...stored.map((message) => ({ message, attempts: 0, hiddenUntil: 0 })))
      }
      return { messageIds: stored.map(({ messageId }) => messageId) }
    },
  }
  const subscriber = {
    CreateSubscription(subscription) {
      find(topics, subscription.topic)
      subscriptions.set(subscription.name, { ackDeadlineSeconds: 10, ...subscription, backlog: [] })
      return subscription
    },
    GetSubscription: ({ subscription }) => find(subscriptions, subscription),
    ListSubscriptions: (request) => page('subscriptions', [...subscriptions.values()], request),
    DeleteSubscription: ({ subscription }) => void subscriptions.delete(find(subscriptions, subscription).name),
    Pull({ subscription, maxMessages }) {
      const { ackDeadlineSeconds, deadLetterPolicy } = find(subscriptions, subscription)
      const deliver = (entry) => {
        Object.assign(entry, {
          ackId: randomUUID(),
          attempts: entry.attempts + 1,
          hiddenUntil: Date.now() + ackDeadlineSeconds * 1000,
        })
        return { ackId: entry.ackId, message: entry.message, deliveryAttempt: deadLetterPolicy ? entry.attempts : 0 }
      }
      return { receivedMessages: visible(subscription).slice(0, maxMessages).map(deliver) }
    },
    Acknowledge(request) {
      const acknowledged = leased(request)
      const subscription = subscriptions.get(request.subscription)
      subscription.backlog = subscription.backlog.filter((entry) => !acknowledged.includes(entry))
    },
    ModifyAckDeadline(request) {
      for (const entry of leased(request)) entry.hiddenUntil = Date.now() + request.ackDeadlineSeconds * 1000
    },
  }
  const server = await serveGrpc(
    [
      [definitions['google.pubsub.v1.Publisher'], unary(publisher, check)],
      [definitions['google.pubsub.v1.Subscriber'], unary(subscriber, check)],
    ],
    tls,
  )

  const topicPath = (name: string) => `${PROJECT}/topics/${name}`
  const subscriptionPath = (name: string) => `${PROJECT}/subscriptions/${name}`
  return {
    ...server,
    settings: (port = server.port) => ({ projectId: 'demo', endpoint: `http://${LOOPBACK}:${port}` }),
    subscriptions,
    topicPath,
    /** `refuses` stands in for a schema. */
    createTopic: (name: string, refuses?) => void topics.set(topicPath(name), { name: topicPath(name), refuses }),
    createSubscription: (name: string, topic: string, settings = {}) =>
      void subscriber.CreateSubscription({ name: subscriptionPath(name), topic: topicPath(topic), ...settings }),
    publish: (topic: string, messages: object[]) => void publisher.Publish({ topic: topicPath(topic), messages }),
    /** What a consumer could pull now. */
    waiting: (name: string) => visible(subscriptionPath(name)).map(({ message }) => message),
  }
}
