import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react'
import { Button, type ButtonProps } from './Button.tsx'

interface PopoverProps {
  readonly label: string
  /** Without children, the button shows only its icon. */
  readonly button: ButtonProps
  readonly kind?: 'menu' | 'dialog'
  readonly children: (close: () => void) => ReactNode
}

/** The browser places it by its button, and closes it on Escape or a click outside. */
export function Popover({ label, button, kind = 'dialog', children }: PopoverProps): ReactNode {
  const id = useId()
  const panel = useRef<HTMLDivElement>(null)
  const [open, setOpen] = useState(false)
  const iconOnly = button.children ? {} : { 'aria-label': label, title: label, className: 'icon-only' }
  const semantics = { role: kind, 'aria-label': label, onKeyDown: kind === 'menu' ? moveFocus : undefined }
  return (
    <>
      <Button popoverTarget={id} aria-haspopup={kind} {...iconOnly} {...button} />
      <div
        ref={panel}
        id={id}
        popover="auto"
        className={`popover popover-${kind}`}
        {...semantics}
        onBeforeToggle={(event) => setOpen(event.newState === 'open')}
        onToggle={() => panel.current?.querySelector<HTMLElement>(':is(input, select, button):enabled')?.focus()}
      >
        {open && children(() => panel.current?.hidePopover())}
      </div>
    </>
  )
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!step) return
  event.preventDefault()
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')]
  items.at((items.indexOf(document.activeElement as HTMLElement) + step) % items.length)?.focus()
}
