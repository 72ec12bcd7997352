import { lookup } from 'node:dns/promises'
import { toProblem } from '../../../shared/model/errors.ts'
import type { TestStep } from '../../../shared/model/findings.ts'
import { type Address, addressText } from './broker-url.ts'
import { networkFailure } from './network-errors.ts'
import { dial } from './socket.ts'
import type { TlsOptions } from './tls.ts'

export interface NotTested {
  readonly notTested: string
}

export interface Step {
  readonly name: string
  /** The steps after it still run when it fails. */
  readonly independent?: boolean
  /** Resolves to what was found, or throws a `Failure`. */
  run(): Promise<string | NotTested>
}

export const NO_DESTINATION: NotTested = { notTested: 'No destination was named.' }

export function notTested(name: string, reason: string): Step {
  return { name, run: async () => ({ notTested: reason }) }
}

function failedStep(name: string, error: unknown): TestStep {
  const { message, hint } = toProblem(error)
  return { name, status: 'failed', detail: message, hint }
}

/** Registers something to close once the test has ended. */
export type Defer = (close: () => unknown) => void

/** Runs the steps in order and never throws. Settings from which no plan can be made are a failed step too. */
export async function* runSteps(
  plan: (defer: Defer) => Promise<readonly Step[]>,
  signal: AbortSignal,
): AsyncIterable<TestStep> {
  const deferred: (() => unknown)[] = []
  try {
    yield* results(() => plan((close) => deferred.push(close)), signal)
  } finally {
    for (const close of deferred) await close()
  }
}

async function* results(plan: () => Promise<readonly Step[]>, signal: AbortSignal): AsyncIterable<TestStep> {
  let steps: readonly Step[]
  try {
    steps = await plan()
  } catch (error) {
    yield failedStep('Settings', error)
    return
  }
  let blockedBy: string | undefined
  for (const { name, run, independent } of steps) {
    if (signal.aborted) return
    try {
      const found = blockedBy ? { notTested: `${blockedBy} failed.` } : await run()
      yield typeof found === 'string'
        ? { name, status: 'passed', detail: found }
        : { name, status: 'not-tested', detail: found.notTested }
    } catch (error) {
      if (!independent) blockedBy = name
      yield failedStep(name, error)
    }
  }
}

export function networkSteps(address: Address, tls: TlsOptions, signal: AbortSignal): [Step, Step, Step] {
  const where = addressText(address)
  return [
    {
      name: 'DNS',
      async run() {
        const found = await lookup(address.host).catch((error: unknown) => {
          throw networkFailure(error, where) ?? error
        })
        return `${address.host} is ${found.address}.`
      },
    },
    {
      name: 'TCP',
      async run() {
        const socket = await dial({ ...address, secure: false }, tls, signal)
        socket.destroy()
        return `${where} accepts connections.`
      },
    },
    {
      name: 'TLS',
      async run() {
        if (!address.secure) return { notTested: 'This connection does not use TLS.' }
        const socket = await dial(address, tls, signal)
        socket.destroy()
        return tls.rejectUnauthorized
          ? 'The certificate is trusted and matches the host.'
          : { notTested: 'Encrypted, but this connection is set to skip verifying the certificate.' }
      },
    },
  ]
}
