import type { KeyboardEvent, ReactNode } from 'react'

export interface Tab<Id extends string> {
  readonly id: Id
  readonly label: string
  readonly count?: number
}

interface TabsProps<Id extends string> {
  readonly label: string
  readonly tabs: readonly Tab<Id>[]
  readonly current: Id
  readonly look?: 'underlined' | 'segmented'
  readonly onChange: (id: Id) => void
}

export function Tabs<Id extends string>({ label, tabs, current, look, onChange }: TabsProps<Id>): ReactNode {
  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key]
    if (!step) return
    const index = (tabs.findIndex((tab) => tab.id === current) + step + tabs.length) % tabs.length
    const next = event.currentTarget.querySelectorAll('button')[index]
    next?.focus()
    next?.click()
  }

  return (
    <div className={`tabs ${look ?? 'underlined'}`} role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, label, count }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === current}
          tabIndex={id === current ? 0 : -1}
          onClick={() => onChange(id)}
        >
          {label}
          {count ? <span className="tab-count">{count}</span> : null}
        </button>
      ))}
    </div>
  )
}
