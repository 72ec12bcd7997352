import { useEffect, useState } from 'react'

/** Renders again every `everyMs`, and returns a number that changes each time. */
export function useTicks(everyMs: number): number {
  const [ticks, setTicks] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
  return ticks
}

export function useNow(): number {
  useTicks(1_000)
  return Date.now()
}
