import { ChevronDown, ChevronRight } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { formatCount } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import { IconButton } from '../../ui/Button.tsx'
import type { Capture } from '../messages/capture.ts'
import { type TopicNode, topicFilter, topicTree } from './topic-tree.ts'
import { useCalmVersion } from './use-calm-version.ts'

const SHOWN_PER_LEVEL = 200

export function TopicTree({ capture }: { readonly capture: Capture }): ReactNode {
  const sources = useQuery('captures.sources', { capture: capture.id }, useCalmVersion(capture)).value
  const { roots, separator } = useMemo(() => topicTree(sources ?? []), [sources])
  return (
    <section className="topic-tree" aria-label="Topics">
      <Level nodes={roots} onPick={(node) => capture.setView({ where: topicFilter(node, separator) })} />
    </section>
  )
}

interface LevelProps {
  readonly nodes: readonly TopicNode[]
  readonly onPick: (node: TopicNode) => void
}

function Level({ nodes, onPick }: LevelProps): ReactNode {
  return (
    <ul>
      {nodes.slice(0, SHOWN_PER_LEVEL).map((node) => (
        <Branch key={node.label} node={node} openAtFirst={nodes.length === 1} onPick={onPick} />
      ))}
      {nodes.length > SHOWN_PER_LEVEL && (
        <li className="muted">{formatCount(nodes.length - SHOWN_PER_LEVEL)} more. Type a filter to find one.</li>
      )}
    </ul>
  )
}

function Branch({
  node,
  openAtFirst,
  onPick,
}: {
  node: TopicNode
  openAtFirst: boolean
  onPick: LevelProps['onPick']
}): ReactNode {
  const [open, setOpen] = useState(openAtFirst)
  const hasChildren = node.children.size > 0
  return (
    <li>
      <div className={hasChildren ? 'row' : 'row leaf'}>
        {hasChildren && (
          <IconButton
            label={`Topics below ${node.topic}`}
            icon={open ? ChevronDown : ChevronRight}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          />
        )}
        <button type="button" className="link clip" onClick={() => onPick(node)}>
          {node.label || '(empty level)'}
        </button>
        <small className="numeric">{formatCount(node.count)}</small>
      </div>
      {open && hasChildren && <Level nodes={[...node.children.values()]} onPick={onPick} />}
    </li>
  )
}
