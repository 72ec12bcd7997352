import { activeMqTargets } from './activemq.ts'
import { amqp10Targets } from './amqp10.ts'
import { snsTargets, sqsTargets } from './aws.ts'
import { kafkaTargets } from './kafka.ts'
import { kinesisTargets } from './kinesis.ts'
import { mqttTargets } from './mqtt.ts'
import { natsTargets } from './nats.ts'
import { pubSubTargets } from './pubsub.ts'
import { rabbitMqTargets } from './rabbitmq.ts'
import { redisTargets } from './redis.ts'
import { salesforceTargets } from './salesforce.ts'
import { webFeedTargets } from './web-feeds.ts'

/** Every target of the suite. Importing it starts nothing, so the support table can be made from it. */
export const targets = [
  ...sqsTargets,
  ...snsTargets,
  ...rabbitMqTargets,
  ...activeMqTargets,
  ...kafkaTargets,
  ...mqttTargets,
  ...amqp10Targets,
  ...natsTargets,
  ...kinesisTargets,
  ...pubSubTargets,
  ...salesforceTargets,
  ...redisTargets,
  ...webFeedTargets,
]
