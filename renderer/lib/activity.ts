import { create } from 'zustand'
import { useTicks } from './clock.ts'

const REFRESH_MS = 10_000
const useActivity = create(() => 0)

/** Something may have changed on a broker. */
export function noteActivity(): void {
  useActivity.setState((count) => count + 1, true)
}

/** Changes whenever a broker's counts are worth reading again. */
export function useCountsVersion(): number {
  return useActivity() + useTicks(REFRESH_MS)
}
