import type { ProviderLoaders } from './contract.ts'

/** Each SDK is loaded on first use, so start-up pays for none of them. */
export const providerLoaders: ProviderLoaders = {
  sqs: async () => (await import('./sqs/index.ts')).provider,
  sns: async () => (await import('./sns/index.ts')).provider,
  rabbitmq: async () => (await import('./rabbitmq/index.ts')).provider,
  activemq: async () => (await import('./activemq/index.ts')).provider,
}
