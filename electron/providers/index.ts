import type { ProviderLoaders } from './contract.ts'

/** Each SDK is loaded on first use, so start-up pays for none of them. */
export const providerLoaders: ProviderLoaders = {
  sqs: async () => (await import('./sqs/index.ts')).provider,
  sns: async () => (await import('./sns/index.ts')).provider,
  rabbitmq: async () => (await import('./rabbitmq/index.ts')).provider,
  activemq: async () => (await import('./activemq/index.ts')).provider,
  kafka: async () => (await import('./kafka/index.ts')).provider,
  mqtt: async () => (await import('./mqtt/index.ts')).provider,
  amqp10: async () => (await import('./amqp10/index.ts')).provider,
  nats: async () => (await import('./nats/index.ts')).provider,
  kinesis: async () => (await import('./kinesis/index.ts')).provider,
  pubsub: async () => (await import('./pubsub/index.ts')).provider,
  salesforce: async () => (await import('./salesforce/index.ts')).provider,
  redis: async () => (await import('./redis/index.ts')).provider,
  'redis-keys': async () => (await import('./redis-keys/index.ts')).provider,
  bullmq: async () => (await import('./bullmq/index.ts')).provider,
  websocket: async () => (await import('./websocket/index.ts')).provider,
  sse: async () => (await import('./sse/index.ts')).provider,
}
