import { conformance } from './suite.ts'
import { kinesisTargets } from './targets/kinesis.ts'

for (const target of kinesisTargets) conformance(target)
