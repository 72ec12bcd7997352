import { conformance } from './suite.ts'
import { kafkaTargets } from './targets/kafka.ts'

for (const target of kafkaTargets) conformance(target)
