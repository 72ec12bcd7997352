import { conformance } from './suite.ts'
import { sqsTargets } from './targets/aws.ts'

for (const target of sqsTargets) conformance(target)
