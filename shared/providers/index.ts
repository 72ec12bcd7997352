import { activeMqManifest } from './activemq.ts'
import { amqp10Manifest } from './amqp10.ts'
import { kafkaManifest } from './kafka.ts'
import { kinesisManifest } from './kinesis.ts'
import type { ProviderManifest } from './manifest.ts'
import { mqttManifest } from './mqtt.ts'
import { natsManifest } from './nats.ts'
import { pubSubManifest } from './pubsub.ts'
import { rabbitMqManifest } from './rabbitmq.ts'
import { bullMqManifest, redisKeysManifest, redisManifest } from './redis.ts'
import { salesforceManifest } from './salesforce.ts'
import { snsManifest } from './sns.ts'
import { sqsManifest } from './sqs.ts'
import { sseManifest, webSocketManifest } from './web-feeds.ts'

export const manifests: readonly ProviderManifest[] = [
  sqsManifest,
  snsManifest,
  rabbitMqManifest,
  activeMqManifest,
  kafkaManifest,
  mqttManifest,
  amqp10Manifest,
  natsManifest,
  kinesisManifest,
  pubSubManifest,
  salesforceManifest,
  redisManifest,
  redisKeysManifest,
  bullMqManifest,
  webSocketManifest,
  sseManifest,
]
