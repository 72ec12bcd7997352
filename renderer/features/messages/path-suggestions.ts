import { useMemo } from 'react'
import { useStore } from 'zustand'
import type { CommandOutput } from '../../../shared/commands/index.ts'
import { useQuery } from '../../lib/use-query.ts'
import type { Suggestion } from '../../ui/completion.ts'
import type { Capture } from './capture.ts'

export function pathSuggestions(paths: CommandOutput<'captures.paths'> = []): Suggestion[] {
  return paths.map(({ path, sample }) => ({ text: path, detail: sample }))
}

/** The paths found in a sample of the messages, for autocomplete. */
export function usePathSuggestions(capture: Capture): readonly Suggestion[] {
  // Sampled again each time the capture has doubled, and not on every batch of a fast feed.
  const size = useStore(capture.store, ({ total }) => Math.ceil(Math.log2(total + 1)))
  const paths = useQuery('captures.paths', { capture: capture.id }, size).value
  return useMemo(() => pathSuggestions(paths), [paths])
}
