import { type ReactNode, useState } from 'react'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import { Diff } from '../../ui/editor/Editor.tsx'
import { Tabs } from '../../ui/Tabs.tsx'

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
