import type { CommandInput } from '../../../shared/commands/index.ts'
import type { LeaseResult, LeaseView } from '../../../shared/model/lease.ts'
import { plural } from '../../lib/format.ts'
import { showToast } from '../../ui/Toasts.tsx'
import type { Session } from '../workspace/session.ts'

type Outcome = CommandInput<'leases.settle'>['outcome']
type Extension = Omit<CommandInput<'leases.extend'>, 'leases'>

const DONE: Record<Outcome, string> = { ack: 'Acknowledged', release: 'Released', 'dead-letter': 'Dead-lettered' }
const FAILURES_SHOWN = 10

export async function settle(session: Session, leases: readonly LeaseView[], outcome: Outcome): Promise<void> {
  const results = await session.work.run('leases.settle', { leases: leases.map(({ id }) => id), outcome })
  if (results) report(DONE[outcome], leases, results)
}

export async function extend(session: Session, leases: readonly LeaseView[], extension: Extension = {}): Promise<void> {
  const results = await session.work.run('leases.extend', { leases: leases.map(({ id }) => id), ...extension })
  if (results) report(extension.autoExtend === undefined ? 'Extended' : 'Changed the hold on', leases, results)
}

function report(done: string, leases: readonly LeaseView[], results: readonly LeaseResult[]): void {
  const failures = results.flatMap(({ lease, error }) => {
    const row = leases.find(({ id }) => id === lease)?.row
    return error ? `${row === undefined ? '' : `Row ${row + 1}: `}${error.message} ${error.hint}` : []
  })
  const title = `${done} ${plural(results.length - failures.length, 'message')}`
  showToast(
    failures.length === 0
      ? { tone: 'good', title }
      : { tone: 'bad', title: `${title}; ${failures.length} failed`, points: failures.slice(0, FAILURES_SHOWN) },
  )
}
