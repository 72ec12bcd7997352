import { conformance } from './suite.ts'
import { rabbitMqTargets } from './targets/rabbitmq.ts'

for (const target of rabbitMqTargets) conformance(target)
