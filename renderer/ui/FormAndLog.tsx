import { type LucideIcon, Square } from 'lucide-react'
import { type ReactNode, useId } from 'react'
import { Button } from './Button.tsx'
import { Form } from './Form.tsx'

interface FormAndLogProps {
  readonly start: { readonly label: string; readonly icon: LucideIcon; readonly disabled?: boolean; run(): unknown }
  /** Takes the place of `start` while the work goes on. */
  readonly stop?: { readonly label: string; run(): void } | false
  readonly buttons?: ReactNode
  readonly log: ReactNode
  /** The form's fields. */
  readonly children: ReactNode
}

/** Settings on the left, and on the right what comes of running with them. */
export function FormAndLog({ start, stop, buttons, log, children }: FormAndLogProps): ReactNode {
  const id = useId()
  return (
    <div className="form-and-log">
      <div className="column">
        <Form id={id} className="scrolling page" onSubmit={() => stop || start.run()}>
          {children}
        </Form>
        {/* Outside the form, so that Enter in one of its popovers starts nothing. */}
        <div className="form-foot">
          {stop ? (
            <Button key="stop" icon={Square} onClick={stop.run}>
              {stop.label}
            </Button>
          ) : (
            <Button key="start" tone="primary" icon={start.icon} type="submit" form={id} disabled={start.disabled}>
              {start.label}
            </Button>
          )}
          {buttons}
        </div>
      </div>
      <div className="column">{log}</div>
    </div>
  )
}
