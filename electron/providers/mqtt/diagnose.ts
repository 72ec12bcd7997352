import type { CheckResults } from '../../../shared/model/findings.ts'
import { NO_MESSAGES_SEEN, runChecks, type Verdict } from '../common/checks.ts'
import type { Evidence } from '../contract.ts'

function retainedMessages({ messages }: Evidence): Verdict {
  if (messages.length === 0) return NO_MESSAGES_SEEN
  const topics = [...new Set(messages.filter(({ native }) => native.retain).map(({ source }) => source))]
  if (topics.length === 0) return []
  return [
    {
      severity: 'warning',
      title: 'A retained message is delivered again at every new subscription',
      evidence: topics.slice(0, 10).map((topic) => `"${topic}" has a retained message.`),
      nextStep:
        'If it is an event and not a state, publish it without retain, and clear it with an empty retained one.',
    },
  ]
}

export function diagnoseFilter(evidence: Evidence): Promise<CheckResults> {
  return runChecks({ 'retained-message': () => retainedMessages(evidence) })
}
