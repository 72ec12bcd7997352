import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Problem } from '../../shared/model/errors.ts'
import type { Tone } from './Badge.tsx'
import { Button, IconButton } from './Button.tsx'

const icons = { neutral: Info, info: Info, good: CircleCheck, warning: TriangleAlert, bad: CircleAlert }

interface NoticeProps {
  readonly tone?: Tone
  readonly title?: ReactNode
  readonly points?: readonly string[]
  readonly children?: ReactNode
  readonly onDismiss?: () => void
}

export function Notice({ tone = 'info', title, points = [], children, onDismiss }: NoticeProps): ReactNode {
  const Icon = icons[tone]
  return (
    <div className={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        <Points points={points} />
        {children}
      </div>
      {onDismiss && <IconButton label="Dismiss" icon={X} onClick={onDismiss} />}
    </div>
  )
}

export function Points({ points }: { readonly points: readonly string[] }): ReactNode {
  if (points.length === 0) return null
  return (
    <ul className="points">
      {[...new Set(points)].map((point) => (
        <li key={point}>{point}</li>
      ))}
    </ul>
  )
}

interface ProblemNoticeProps {
  readonly problem: Problem | undefined
  readonly onRetry?: () => void
  readonly onDismiss?: () => void
}

export function ProblemNotice({ problem, onRetry, onDismiss }: ProblemNoticeProps): ReactNode {
  if (!problem) return null
  return (
    <Notice tone="bad" title={problem.message} onDismiss={onDismiss}>
      <p>{problem.hint}</p>
      {onRetry && (
        <div className="row">
          <Button onClick={onRetry}>Try again</Button>
        </div>
      )}
    </Notice>
  )
}
