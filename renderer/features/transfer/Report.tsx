import type { ReactNode } from 'react'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import { plural } from '../../lib/format.ts'
import { Notice } from '../../ui/Notice.tsx'

export function Report({ report }: { readonly report: TransferReport }): ReactNode {
  const { dryRun, summary, notes, losses, failures, failed, cancelled, possibleDuplicates, duplicateIds } = report
  const tone = failed > 0 || cancelled || report.incomplete ? 'warning' : dryRun ? 'info' : 'good'
  return (
    <>
      <Notice tone={tone} title={summary} points={notes} />
      {losses.length > 0 && <Notice tone="warning" title="Not carried over" points={losses} />}
      {failures.length > 0 && (
        <Notice
          tone="bad"
          title="Not sent"
          points={failures.map(({ count, message, hint }) => `${plural(count, 'message')}: ${message} ${hint}`)}
        />
      )}
      {possibleDuplicates > 0 && (
        <Notice
          tone="warning"
          title={`${plural(possibleDuplicates, 'message')} may now be in both places`}
          points={duplicateIds}
        />
      )}
    </>
  )
}
