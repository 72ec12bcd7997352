import type { CheckResults } from '../../../shared/model/findings.ts'
import type { Message } from '../../../shared/model/message.ts'
import { NO_MESSAGES_SEEN, runChecks, type Verdict } from '../common/checks.ts'
import type { Evidence } from '../contract.ts'

function changeTypeOf({ decoded }: Message): string {
  const fields = JSON.parse(decoded?.json ?? '{}') as { ChangeEventHeader?: { changeType?: string } }
  return fields.ChangeEventHeader?.changeType ?? ''
}

function gapEvents({ messages }: Evidence): Verdict {
  if (messages.length === 0) return NO_MESSAGES_SEEN
  const gaps = messages.filter((message) => changeTypeOf(message).startsWith('GAP_'))
  if (gaps.length === 0) return []
  return [
    {
      severity: 'warning',
      title: 'Some changes were announced without their fields',
      evidence: gaps.slice(0, 5).map((message) => `Replay ID ${message.position} is ${changeTypeOf(message)}.`),
      nextStep: 'A subscriber has to read those records from Salesforce itself, or it misses the change.',
    },
  ]
}

export function diagnoseTopic(evidence: Evidence): Promise<CheckResults> {
  return runChecks({ 'gap-events': () => gapEvents(evidence) })
}
