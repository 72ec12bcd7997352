import type { ReactNode } from 'react'
import type { LeaseState, LeaseView } from '../../../shared/model/lease.ts'
import { useNow } from '../../lib/clock.ts'
import { formatCountdown } from '../../lib/format.ts'
import { Badge, type Tone } from '../../ui/Badge.tsx'

const looks: Record<Exclude<LeaseState, 'held'>, readonly [string, Tone]> = {
  settling: ['settling', 'neutral'],
  acked: ['acknowledged', 'good'],
  released: ['released', 'neutral'],
  'dead-lettered': ['dead-lettered', 'warning'],
  expired: ['timed out', 'neutral'],
  lost: ['hold lost', 'bad'],
  unknown: ['unknown', 'bad'],
}

export const TIMER_NAMES: Record<LeaseView['timer'], string> = {
  broker: "The broker's visibility timeout",
  ours: "Queuelens's own hold timer",
}

const NEARLY_OVER_MS = 10_000

export function LeaseBadge({ lease }: { readonly lease: LeaseView }): ReactNode {
  if (lease.state === 'held') return <Countdown lease={lease} />
  const [label, tone] = looks[lease.state]
  return (
    <Badge tone={tone} title={lease.reason}>
      {label}
    </Badge>
  )
}

function Countdown({ lease }: { readonly lease: LeaseView }): ReactNode {
  const left = lease.expiresAt - useNow()
  return (
    <Badge tone={left < NEARLY_OVER_MS && !lease.autoExtend ? 'warning' : 'info'} title={TIMER_NAMES[lease.timer]}>
      held {formatCountdown(left)}
      {lease.autoExtend && ' ↻'}
    </Badge>
  )
}
