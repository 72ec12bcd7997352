import { conformance } from './suite.ts'
import { salesforceTargets } from './targets/salesforce.ts'

for (const target of salesforceTargets) conformance(target)
