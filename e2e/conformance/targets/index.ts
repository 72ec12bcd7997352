import { activeMqTargets } from './activemq.ts'
import { snsTargets, sqsTargets } from './aws.ts'
import { rabbitMqTargets } from './rabbitmq.ts'

/** Every target of the suite. Importing it starts nothing, so the support table can be made from it. */
export const targets = [...sqsTargets, ...snsTargets, ...rabbitMqTargets, ...activeMqTargets]
