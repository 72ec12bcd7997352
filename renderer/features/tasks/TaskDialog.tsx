import type { ReactNode } from 'react'
import { type Task, useRunning } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { Dialog, type DialogProps } from '../../ui/Dialog.tsx'
import { TaskStatus } from './TaskStatus.tsx'

interface TaskDialogProps extends Omit<DialogProps, 'busy'> {
  readonly task: Task
  /** For work that can take a while: shows progress under this word, and only Cancel ends it. */
  readonly doing?: string
  /** The label of the main button. */
  readonly submit: string
  readonly danger?: boolean
}

/** A dialog whose main button runs a task. */
export function TaskDialog({ task, doing, submit, danger, status, buttons, ...dialog }: TaskDialogProps): ReactNode {
  const running = useRunning(task)
  return (
    <Dialog
      {...dialog}
      busy={running && doing !== undefined}
      status={
        <>
          <TaskStatus task={task} doing={doing} />
          {status}
        </>
      }
      buttons={
        <>
          {buttons}
          <Button tone={danger ? 'danger' : 'primary'} type="submit" disabled={running}>
            {submit}
          </Button>
        </>
      }
    />
  )
}
