import { LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { formatCount } from '../../lib/format.ts'
import type { Task } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { ConsentQuestion } from './ConsentQuestion.tsx'
import { ReadOnlyRefusal } from './ReadOnlyRefusal.tsx'

interface TaskStatusProps {
  readonly task: Task
  /** Shows progress and Cancel while it runs, under this word. */
  readonly doing?: string
}

export function TaskStatus({ task, doing }: TaskStatusProps): ReactNode {
  const { running, count, obstacle, problem } = useStore(task.store)
  if (problem) return <ProblemNotice problem={problem} onDismiss={task.dismiss} />
  if (obstacle?.problem.code === 'read-only') return <ReadOnlyRefusal obstacle={obstacle} onCancel={task.cancel} />
  if (obstacle) return <ConsentQuestion key={obstacle.problem.message} obstacle={obstacle} onCancel={task.cancel} />
  if (!running || !doing) return null
  return (
    <div className="row">
      <LoaderCircle aria-hidden className="spin muted" />
      <span className="numeric">
        {doing}… {count && formatCount(count.done)}
        {count?.total !== undefined && ` of about ${formatCount(count.total)}`}
      </span>
      {count?.total ? <progress aria-label={doing} value={count.done} max={count.total} /> : <span className="grow" />}
      <Button onClick={task.cancel}>Cancel</Button>
    </div>
  )
}
