import { conformance } from './suite.ts'
import { natsTargets } from './targets/nats.ts'

for (const target of natsTargets) conformance(target)
