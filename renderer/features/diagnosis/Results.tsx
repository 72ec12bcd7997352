import { ClipboardCopy } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Place } from '../../../shared/commands/define.ts'
import type { DeadLetterGroup, Diagnosis } from '../../../shared/commands/diagnosis.ts'
import { formatCount, plural } from '../../lib/format.ts'
import { Button } from '../../ui/Button.tsx'
import { copyText } from '../../ui/clipboard.ts'
import { openDialog } from '../../ui/Dialog.tsx'
import { Notice, Points } from '../../ui/Notice.tsx'
import { Private } from '../../ui/Private.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { DataTable } from '../../ui/tables.tsx'
import type { Source } from '../transfer/plan.ts'
import { TransferDialog } from '../transfer/TransferDialog.tsx'

interface ResultsProps {
  readonly place: Place
  readonly diagnosis: Diagnosis
  /** The capture that was examined. */
  readonly capture?: string
}

export function Results({ place, diagnosis, capture }: ResultsProps): ReactNode {
  const { findings, skipped, examined, deadLetterGroups, report } = diagnosis

  function redrive({ rows, count }: DeadLetterGroup): void {
    if (!capture) return
    const source: Source = { kind: 'selection', selection: { capture, rows: [...rows] }, count }
    openDialog(<TransferDialog transfer={{ verb: 'redrive', place, source }} />)
  }

  return (
    <Scrolling label="Findings" className="page findings">
      <div className="row">
        <h2>{plural(findings.length, 'finding')}</h2>
        <span className="muted grow">from settings, counts and {plural(examined, 'message')}</span>
        <Button icon={ClipboardCopy} onClick={() => copyText(report, 'the report')}>
          Copy the report
        </Button>
      </div>
      {findings.length === 0 && <Notice tone="good" title="The checks that ran found nothing wrong" />}
      {findings.map(({ check, severity, title, evidence, nextStep }) => (
        <Notice key={check + title} tone={severity === 'problem' ? 'bad' : 'warning'} title={title}>
          {/* Evidence may quote a business key. */}
          <Private>
            <Points points={evidence} />
          </Private>
          <p>
            <strong>Next:</strong> {nextStep}
          </p>
        </Notice>
      ))}
      {deadLetterGroups.length > 0 && (
        <DataTable
          label="Dead letters by cause"
          columns={['Dead letters', 'Reason', 'Came from', 'Schema failure', '']}
          rows={deadLetterGroups.map((group) => [
            formatCount(group.count),
            group.reason ?? 'Not given',
            group.origin ?? 'Not given',
            group.schemaFailure ?? 'None',
            <Button key="redrive" onClick={() => redrive(group)}>
              Redrive…
            </Button>,
          ])}
        />
      )}
      {skipped.length > 0 && (
        <details>
          <summary>{plural(skipped.length, 'check')} could not run</summary>
          <Points points={skipped.map(({ check, reason }) => `${check}: ${reason}`)} />
        </details>
      )}
    </Scrolling>
  )
}
