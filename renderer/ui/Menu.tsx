import type { ReactNode } from 'react'
import type { ButtonProps } from './Button.tsx'
import { Popover } from './Popover.tsx'

export interface MenuItem {
  readonly label: string
  readonly shortcut?: string
  readonly danger?: boolean
  readonly onSelect: () => unknown
}

interface MenuProps {
  readonly label: string
  readonly button: ButtonProps
  readonly items: readonly (MenuItem | false | undefined)[]
}

export function Menu({ label, button, items }: MenuProps): ReactNode {
  return (
    <Popover label={label} button={button} kind="menu">
      {(close) =>
        items.map(
          (item) =>
            item && (
              <button
                key={item.label}
                type="button"
                role="menuitem"
                className={item.danger ? 'danger' : undefined}
                onClick={() => {
                  close()
                  item.onSelect()
                }}
              >
                {item.label}
                {item.shortcut && <kbd aria-hidden>{item.shortcut}</kbd>}
              </button>
            ),
        )
      }
    </Popover>
  )
}
