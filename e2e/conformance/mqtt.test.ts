import { conformance } from './suite.ts'
import { mqttTargets } from './targets/mqtt.ts'

for (const target of mqttTargets) conformance(target)
