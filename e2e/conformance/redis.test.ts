import { conformance } from './suite.ts'
import { redisTargets } from './targets/redis.ts'

for (const target of redisTargets) conformance(target)
