import { type ReactNode, useState } from 'react'
import type { Selection } from '../../../shared/commands/define.ts'
import type { MessageView } from '../../../shared/model/capture.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { Diff } from '../../ui/editor/Editor.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { Tabs } from '../../ui/Tabs.tsx'

export function CompareDialog({ selection: { capture, rows = [] } }: { readonly selection: Selection }): ReactNode {
  const [first = 0, second = 0] = rows
  const [part, setPart] = useState<'body' | 'input'>('body')
  const left = useQuery('captures.message', { capture, row: first })
  const right = useQuery('captures.message', { capture, row: second })
  const textOf = ({ input, body }: MessageView) => (part === 'input' ? input : body.formatted || body.raw)
  const shortened = [left, right].some(({ value }) =>
    part === 'input' ? value?.inputShortened : value?.body.shortened,
  )

  return (
    <Dialog
      wide
      title={`Message ${first + 1} beside message ${second + 1}`}
      subtitle={shortened && 'Only the beginning of a long message is compared.'}
      status={<ProblemNotice problem={left.problem ?? right.problem} />}
    >
      <Tabs
        label="Part to compare"
        look="segmented"
        current={part}
        onChange={setPart}
        tabs={[
          { id: 'body', label: 'Body' },
          { id: 'input', label: 'Whole input' },
        ]}
      />
      <div className="tall-editor">
        {left.value && right.value && (
          <Diff label="Differences" before={textOf(left.value)} after={textOf(right.value)} />
        )}
      </div>
    </Dialog>
  )
}
