import { Copy, Eye, EyeOff } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { MASK } from '../../../shared/model/connection.ts'
import type { LeaseView } from '../../../shared/model/lease.ts'
import { run } from '../../lib/bridge.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { copyText } from '../../ui/clipboard.ts'
import { Form } from '../../ui/Form.tsx'
import { Checkbox } from '../../ui/fields.tsx'
import { Private } from '../../ui/Private.tsx'
import { orToast } from '../../ui/Toasts.tsx'
import type { Session } from '../workspace/session.ts'
import { LeaseBadge, TIMER_NAMES } from './LeaseBadge.tsx'
import { extend } from './lease-actions.ts'
import './leases.css'

export function Hold({ session, lease }: { readonly session: Session; readonly lease: LeaseView }): ReactNode {
  const [handle, setHandle] = useState<string>()
  const [seconds, setSeconds] = useState('60')
  const reveal = async () => (await orToast(run('leases.reveal', { lease: lease.id })))?.value

  return (
    <section className="card stack" aria-label="Hold">
      <div className="row">
        <LeaseBadge lease={lease} />
        <small>{lease.reason ?? TIMER_NAMES[lease.timer]}</small>
      </div>
      {lease.state === 'held' && (
        <>
          <div className="row">
            <span className="muted">{lease.handleKind}</span>
            <code className="grow handle" data-testid="handle">
              {handle ? <Private>{handle}</Private> : MASK}
            </code>
            <IconButton
              label={handle ? 'Hide the handle' : 'Reveal the handle'}
              icon={handle ? EyeOff : Eye}
              onClick={async () => setHandle(handle ? undefined : await reveal())}
            />
            <IconButton
              label="Copy the handle"
              icon={Copy}
              onClick={() => reveal().then((value) => (value ? copyText(value, 'the handle') : undefined))}
            />
          </div>
          <Form className="row" onSubmit={() => extend(session, [lease], { seconds: Number(seconds) })}>
            <Button type="submit">Hold for</Button>
            <input
              className="seconds"
              type="number"
              min={1}
              required
              aria-label="Seconds to hold for"
              value={seconds}
              onChange={(event) => setSeconds(event.target.value)}
            />
            seconds from now
          </Form>
          <Checkbox
            label="Extend automatically"
            value={lease.autoExtend}
            onChange={(autoExtend) => extend(session, [lease], { autoExtend })}
          />
        </>
      )}
    </section>
  )
}
