import { conformance } from './suite.ts'
import { webFeedTargets } from './targets/web-feeds.ts'

for (const target of webFeedTargets) conformance(target)
