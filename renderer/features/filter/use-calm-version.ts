import { useEffect, useState } from 'react'
import type { Capture } from '../messages/capture.ts'

/** The capture's version, at most once a second, for what has to read the whole capture. */
export function useCalmVersion(capture: Capture): number {
  const [version, setVersion] = useState(capture.store.getState().version)
  useEffect(() => {
    const timer = setInterval(() => setVersion(capture.store.getState().version), 1_000)
    return () => clearInterval(timer)
  }, [capture])
  return version
}
