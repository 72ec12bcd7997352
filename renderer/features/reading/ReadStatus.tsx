import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import type { Reader } from './reader.ts'

/** A read's question or failure. A tail whose place is gone is offered both ends of the log. */
export function ReadStatus({ reader }: { readonly reader: Reader }): ReactNode {
  const problem = useStore(reader.task.store, (state) => state.problem)
  const { command, options } = reader.log.getState()
  if (problem?.code !== 'position-expired' || command !== 'messages.tail') return <TaskStatus task={reader.task} />
  return (
    <Notice tone="bad" title={problem.message} onDismiss={reader.task.dismiss}>
      <div className="row">
        {(['earliest', 'latest'] as const).map((kind) => (
          <Button key={kind} onClick={() => reader.read(command, { ...options, start: { kind } })}>
            Tail from {kind}
          </Button>
        ))}
      </div>
    </Notice>
  )
}
