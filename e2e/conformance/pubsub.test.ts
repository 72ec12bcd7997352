import { conformance } from './suite.ts'
import { pubSubTargets } from './targets/pubsub.ts'

for (const target of pubSubTargets) conformance(target)
