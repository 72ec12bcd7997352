import { hostname } from 'node:os'

export interface Owner {
  readonly host: string
  readonly pid: number
  readonly startedAt: number
}

export function thisProcess(): Owner {
  return { host: hostname(), pid: process.pid, startedAt: performance.timeOrigin }
}

/** A process on another machine that shares the home folder is presumed alive. */
export function isDead({ host, pid, startedAt }: Owner): boolean {
  if (host !== hostname()) return false
  // In a container, each run tends to get the same pid.
  if (pid === process.pid) return startedAt !== performance.timeOrigin
  try {
    process.kill(pid, 0)
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}
