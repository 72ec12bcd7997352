import { useState } from 'react'
import type { Task } from './task.ts'

/** A form's values, changed a few members at a time. A change ends whatever `task` said about the old values. */
export function useDraft<Draft extends object>(
  initial: Draft | (() => Draft),
  task?: Task,
): [Draft, (change: Partial<Draft>) => void] {
  const [draft, setDraft] = useState(initial)
  function change(changed: Partial<Draft>): void {
    task?.withdraw()
    task?.dismiss()
    setDraft((current) => ({ ...current, ...changed }))
  }
  return [draft, change]
}
