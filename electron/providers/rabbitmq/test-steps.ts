import { type Failure, isFailure } from '../../../shared/model/errors.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { type Defer, NO_DESTINATION, networkSteps, notTested, type Step } from '../common/test-steps.ts'
import type { Ctx } from '../contract.ts'
import { Broker } from './broker.ts'
import { loadConfig } from './config.ts'
import { connectionTo } from './connection.ts'
import { Link } from './link.ts'

export async function testSteps(settings: Settings, name: string | undefined, defer: Defer, ctx: Ctx): Promise<Step[]> {
  const config = await loadConfig(settings)
  let link: Link | undefined
  defer(() => link?.close())
  let vhostFailure: Failure | undefined
  const broker = (): Broker => {
    if (!link) throw vhostFailure
    return new Broker(config, link)
  }
  return [
    ...networkSteps(config.address, config.tls, ctx.signal),
    {
      name: 'Sign-in',
      async run() {
        // One handshake covers both steps, and the virtual host comes after the login.
        link = await Link.open(config, 'testing', ctx.signal).catch((error: unknown) => {
          if (!isFailure(error, 'not-found')) throw error
          vhostFailure = error
          return undefined
        })
        return `Signed in as "${config.username}".`
      },
    },
    { name: 'Virtual host', run: async () => `"${config.vhost}" is open, on RabbitMQ ${broker().link.version}.` },
    {
      name: 'Management API',
      independent: true,
      async run() {
        try {
          await broker().management.exchanges(ctx.signal)
          return 'Queues can be listed.'
        } catch (error) {
          if (config.management?.guessed === false) throw error
          return { notTested: 'No management URL is set, so queues are opened by name.' }
        }
      },
    },
    {
      name: 'Destination',
      async run() {
        if (!name) return NO_DESTINATION
        const { kind } = await connectionTo(broker()).open(name, {}, ctx)
        return `The ${kind} "${name}" exists.`
      },
    },
    notTested('Permission to receive', 'Trying it would mark a message as redelivered.'),
    notTested('Permission to send', 'Trying it would publish a message.'),
  ]
}
