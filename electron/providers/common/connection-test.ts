import { isFailure } from '../../../shared/model/errors.ts'
import type { TestStep } from '../../../shared/model/findings.ts'
import type { Connection, Ctx } from '../contract.ts'
import { NO_DESTINATION, runSteps, type Step } from './test-steps.ts'

export interface TestPlan<Opened extends Connection> {
  readonly network: readonly Step[]
  readonly destination: string | undefined
  /** Resolves once the server has accepted the login. */
  signIn(): Promise<Opened>
  signedIn(connection: Opened): string
  readonly afterwards: readonly Step[]
}

/** The test of a provider for which connecting and opening prove the login and the destination. */
export async function* testByConnecting<Opened extends Connection>(
  makePlan: () => Promise<TestPlan<Opened>>,
  ctx: Ctx,
): AsyncIterable<TestStep> {
  let connection: Opened | undefined
  const steps = async (): Promise<Step[]> => {
    const { network, destination, signIn, signedIn, afterwards } = await makePlan()
    return [
      ...network,
      {
        name: 'Sign-in',
        async run() {
          connection = await signIn()
          return signedIn(connection)
        },
      },
      {
        name: 'Destination',
        independent: true,
        async run() {
          if (!destination || !connection) return NO_DESTINATION
          try {
            const { kind, name } = await connection.open(destination, {}, ctx)
            return `The ${kind} "${name}" can be opened.`
          } catch (error) {
            if (isFailure(error, 'needs-consent')) return { notTested: error.message }
            throw error
          }
        },
      },
      ...afterwards,
    ]
  }
  try {
    yield* runSteps(steps, ctx.signal)
  } finally {
    await connection?.close()
  }
}
