import { conformance } from './suite.ts'
import { amqp10Targets } from './targets/amqp10.ts'

for (const target of amqp10Targets) conformance(target)
