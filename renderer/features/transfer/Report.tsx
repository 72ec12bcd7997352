import { type ReactNode, useState } from 'react'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import { plural } from '../../lib/format.ts'
import { Diff } from '../../ui/editor/Editor.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Tabs } from '../../ui/Tabs.tsx'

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

const scrollIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'end' })

export function Previews({ previews }: Pick<TransferReport, 'previews'>): ReactNode {
  const [index, setIndex] = useState('0')
  const preview = previews[Number(index)]
  if (!preview) return null
  return (
    <div className="stack tight previews" ref={scrollIntoView}>
      <div className="row">
        <h3 className="grow">Before and after</h3>
        {previews.length > 1 && (
          <Tabs
            label="Previewed message"
            look="segmented"
            current={index}
            onChange={setIndex}
            tabs={previews.map((_, at) => ({ id: String(at), label: String(at + 1) }))}
          />
        )}
      </div>
      <Diff label="Preview of the change" {...preview} />
    </div>
  )
}
