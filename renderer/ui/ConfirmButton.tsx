import type { ReactNode } from 'react'
import { Button, type ButtonProps } from './Button.tsx'
import { Popover } from './Popover.tsx'

interface ConfirmButtonProps {
  readonly label: string
  readonly button?: ButtonProps
  readonly consequence: string
  readonly onConfirm: () => unknown
}

/** For changes on this computer. Whatever touches a broker is confirmed by the core's own questions. */
export function ConfirmButton({ label, button, consequence, onConfirm }: ConfirmButtonProps): ReactNode {
  return (
    <Popover label={label} button={button ?? { children: `${label}…` }}>
      {(close) => (
        <div className="stack">
          <p>{consequence}</p>
          <div className="row">
            <Button onClick={close}>Cancel</Button>
            <Button
              tone="danger"
              onClick={() => {
                close()
                onConfirm()
              }}
            >
              {label}
            </Button>
          </div>
        </div>
      )}
    </Popover>
  )
}
