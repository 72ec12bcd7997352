import { useState } from 'react'

/** A form's values, changed a few members at a time. */
export function useDraft<Draft extends object>(
  initial: Draft | (() => Draft),
): [Draft, (change: Partial<Draft>) => void] {
  const [draft, setDraft] = useState(initial)
  return [draft, (change) => setDraft((current) => ({ ...current, ...change }))]
}
