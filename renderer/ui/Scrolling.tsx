import type { ReactNode } from 'react'

interface ScrollingProps {
  readonly label: string
  readonly className?: string
  readonly children: ReactNode
}

export function Scrolling({ label, className = '', children }: ScrollingProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus
    <section className={`scrolling ${className}`} aria-label={label} tabIndex={0}>
      {children}
    </section>
  )
}
