import { setTimeout } from 'node:timers/promises'

/** Ends early, without an error, on abort. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  const until = Date.now() + milliseconds
  // A timer cannot be set further ahead than 24 days.
  while (!signal.aborted && Date.now() < until) {
    await setTimeout(Math.min(until - Date.now(), 2 ** 31 - 1), undefined, { signal }).catch(() => undefined)
  }
}
