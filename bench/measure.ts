import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from '../e2e/support/temp-folder.ts'

export const BIN = join(import.meta.dirname, '../bin/queuelens.js')
const ROUNDS = 3

const folder = tempFolder('bench')
process.on('exit', folder.remove)
export const scratch = folder.path

export interface Figure {
  readonly work: string
  readonly ours: string
  readonly peer: string
  readonly ratio: number
  /** Absent for a figure that is only reported. */
  readonly target?: { readonly atLeast: number } | { readonly atMost: number }
}

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)]
}

/** A JSON message of exactly 1 KB. One in 10,000 has the status that searches look for. */
export function body(number: number): string {
  const status = number % 10_000 === 5_000 ? 'chargeback' : 'paid'
  const head = `{"registrationId":"r-${number}","eventId":"event-${number % 40}","status":"${status}","attendee":{"email":"attendee${number}@example.com"},"notes":"`
  return `${head.padEnd(1_022, 'the quick brown fox jumps over the lazy dog ')}"}`
}

export interface Run {
  readonly seconds: number
  readonly lines: number
  readonly peakMegabytes: number
}

/** Runs a program to its end with its output in a file, start-up included. */
export async function timed(command: string, args: readonly string[], env = {}): Promise<Run> {
  const file = join(scratch, 'output')
  const output = openSync(file, 'w')
  const started = performance.now()
  const child = spawn(command, args, {
    env: { ...process.env, QUEUELENS_HOME: join(scratch, 'home'), ...env },
    stdio: ['ignore', output, 'pipe'],
  })
  let errors = ''
  child.stderr.on('data', (text) => {
    errors += text
  })
  let peakMegabytes = 0
  const sampler = setInterval(() => {
    peakMegabytes = Math.max(peakMegabytes, residentMegabytes(child.pid, 'VmHWM'))
  }, 100)
  const [code] = await once(child, 'exit')
  const seconds = (performance.now() - started) / 1_000
  clearInterval(sampler)
  closeSync(output)
  if (code !== 0) throw new Error(`${command} ended with ${code}: ${errors}`)
  const written = readFileSync(file)
  let lines = 0
  for (let at = written.indexOf(10); at >= 0; at = written.indexOf(10, at + 1)) lines++
  return { seconds, lines, peakMegabytes }
}

export function residentMegabytes(pid: number, field: 'VmHWM' | 'VmRSS' = 'VmRSS'): number {
  return (
    Number(new RegExp(String.raw`${field}:\s+(\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) /
    1_024
  )
}

export function cli(args: readonly string[], env = {}): Promise<Run> {
  return timed(process.execPath, [BIN, ...args], env)
}

export function peer(script: string, args: readonly string[], env = {}): Promise<Run> {
  return timed(process.execPath, [join(import.meta.dirname, 'peers', script), ...args], env)
}

/** The median seconds of each contender. They take turns, so that a busy moment does not fall on one alone. */
export async function race<Name extends string>(
  count: number,
  prepare: () => Promise<unknown>,
  contenders: Record<Name, () => Promise<Pick<Run, 'seconds' | 'lines'>>>,
): Promise<Record<Name, number>> {
  const times = new Map<string, number[]>()
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries<() => Promise<Run>>(contenders)) {
      await prepare()
      const { seconds, lines } = await run()
      if (lines !== count) throw new Error(`${name} handled ${lines} messages, not ${count}.`)
      times.set(name, [...(times.get(name) ?? []), seconds])
    }
  }
  return Object.fromEntries([...times].map(([name, seconds]) => [name, median(seconds)])) as Record<Name, number>
}

export function rateFigure(
  work: string,
  count: number,
  ours: number,
  [peerName, theirs]: [string, number],
  atLeast?: number,
): Figure {
  const rate = (seconds: number): string => `${Math.round(count / seconds).toLocaleString('en')}/s`
  return {
    work,
    ours: rate(ours),
    peer: `${rate(theirs)} (${peerName})`,
    ratio: theirs / ours,
    target: atLeast ? { atLeast } : undefined,
  }
}
