import { conformance } from './suite.ts'
import { snsTargets } from './targets/aws.ts'

for (const target of snsTargets) conformance(target)
