import { create } from 'zustand'
import type { SavedWatch } from '../../../shared/commands/watches.ts'
import { run } from '../../lib/bridge.ts'
import { type Query, useQuery } from '../../lib/use-query.ts'
import { orToast } from '../../ui/Toasts.tsx'

/** Counts changes, so that the dialog and the tab behind it show the same list. */
const useChanges = create(() => 0)
const noteChange = () => useChanges.setState((count) => count + 1, true)

export function useSavedWatches(): Query<SavedWatch[]> {
  return useQuery('watches.list', {}, useChanges())
}

/** Resolves with whether it was saved. */
export async function saveWatch(watch: SavedWatch): Promise<boolean> {
  return (await orToast(run('watches.save', watch).finally(noteChange))) === null
}

export async function deleteWatch(name: string): Promise<void> {
  await orToast(run('watches.delete', { name }).finally(noteChange))
}
