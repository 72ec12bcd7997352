import { ChevronDown, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Popover } from '../../ui/Popover.tsx'

interface ReadButtonProps {
  readonly label: string
  readonly icon: LucideIcon
  readonly primary?: boolean
  readonly disabled: boolean
  readonly cost: string
  readonly onRead: () => void
  /** Its options. */
  readonly children: ReactNode
}

export function ReadButton({ label, icon, primary, disabled, cost, onRead, children }: ReadButtonProps): ReactNode {
  const tone = primary ? 'primary' : undefined
  return (
    <span className="button-pair">
      <Button tone={tone} icon={icon} disabled={disabled} title={cost} onClick={onRead}>
        {label}
      </Button>
      <Popover label={`${label} options`} button={{ tone, icon: ChevronDown, disabled }}>
        {(close) => (
          <Form
            className="stack"
            onSubmit={() => {
              close()
              onRead()
            }}
          >
            {children}
            <small>{cost}</small>
            <Button tone="primary" type="submit">
              {label}
            </Button>
          </Form>
        )}
      </Popover>
    </span>
  )
}
