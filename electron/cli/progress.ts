import type { Progress } from '../../shared/commands/events.ts'
import type { TestStep } from '../../shared/model/findings.ts'
import { isoTime } from '../core/payload/time.ts'
import { counted, numeral } from '../core/wording.ts'
import { say, showStatus } from './terminal.ts'

const STATUS_WORDS = { passed: 'ok', failed: 'FAILED', 'not-tested': 'not tested' }

export function stepLines({ name, status, detail, hint }: TestStep): string[] {
  return [`${STATUS_WORDS[status].padEnd(10)}  ${name}: ${detail}`, ...(hint ? [`${' '.repeat(12)}${hint}`] : [])]
}

/** Everything here goes to stderr, so that stdout holds only results. */
export function showProgress(progress: Progress, { counts }: { counts: boolean }): void {
  switch (progress.type) {
    case 'count':
      if (counts) showStatus(`${numeral(progress.done)}${progress.total ? ` of about ${numeral(progress.total)}` : ''}`)
      break
    case 'note':
      say(progress.text, 'yellow')
      break
    case 'gap': {
      const { from, to, missed, reason } = progress.gap
      say(
        `Gap from ${isoTime(from)} to ${isoTime(to)}${missed ? `, ${counted(missed)} missed` : ''}: ${reason}`,
        'yellow',
      )
      break
    }
    case 'listening':
      say(`Listening${progress.url ? ` on ${progress.url}` : ''}. Ctrl+C stops.`, 'dim')
      break
    case 'request': {
      const { at, type, accepted, status, verdict } = progress.request
      say(
        `${isoTime(at)}  ${accepted ? 'accepted' : 'refused'}  ${status}  ${type}: ${verdict}`,
        accepted ? 'dim' : 'yellow',
      )
      break
    }
    case 'subscription':
      say(`Subscription: ${progress.state}`, 'dim')
      break
    case 'tick': {
      const { at, received, results, error } = progress.tick
      say(`${isoTime(at)}  ${error ?? `received ${received}`}`, error ? 'yellow' : 'dim')
      for (const { id, answer, outcome } of results) say(`  ${[id, answer, outcome].filter(Boolean).join('  ')}`, 'dim')
      break
    }
    case 'step':
      break
  }
}
