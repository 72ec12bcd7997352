import { hostname } from 'node:os'

export interface Owner {
  readonly host: string
  readonly pid: number
}

export function thisProcess(): Owner {
  return { host: hostname(), pid: process.pid }
}

/** A process on another machine that shares the home folder is presumed alive. */
export function isDead({ host, pid }: Owner): boolean {
  if (host !== hostname()) return false
  try {
    process.kill(pid, 0)
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}
