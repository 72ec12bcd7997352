import { conformance } from './suite.ts'
import { activeMqTargets } from './targets/activemq.ts'

for (const target of activeMqTargets) conformance(target)
