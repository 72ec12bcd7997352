import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from './Button.tsx'

interface ListEditorProps<Item> {
  /** What one item is called, in lower case. */
  readonly noun: string
  readonly addLabel?: string
  readonly items: readonly Item[]
  readonly blank: Item
  readonly onChange: (items: Item[]) => void
  readonly children: (item: Item, change: (change: Partial<Item>) => void, number: number) => ReactNode
}

export function ListEditor<Item>(props: ListEditorProps<Item>): ReactNode {
  const { noun, addLabel = `Add ${noun}`, items, blank, onChange, children } = props
  return (
    <div className="stack tight">
      {items.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: items may be equal, and their inputs are controlled
        <div className="row list-item" key={index}>
          {children(item, (change) => onChange(items.with(index, { ...item, ...change })), index + 1)}
          <IconButton
            label={`Remove ${noun} ${index + 1}`}
            icon={X}
            onClick={() => onChange(items.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button icon={Plus} onClick={() => onChange([...items, blank])}>
          {addLabel}
        </Button>
      </div>
    </div>
  )
}
