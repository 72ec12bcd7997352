import { randomUUID } from 'node:crypto'
import { isFailure } from '../../../shared/model/errors.ts'
import { pause } from '../../support/pause.ts'
import { unless } from '../common/failures.ts'
import type { ProviderHost, Tap } from '../contract.ts'
import type { Project } from './project.ts'
import { pull, toMessage } from './pull.ts'

export const TAP_PREFIX = 'queuelens-tap-'

const POLL_MS = 250
/** The least that Pub/Sub allows for each, so that a tap which is never cleaned up costs little and ends by itself. */
const LIMITED_LIFE = { messageRetentionDuration: { seconds: 600 }, expirationPolicy: { ttl: { seconds: 86_400 } } }

export async function deleteSubscription(project: Project, name: string): Promise<void> {
  await unless(['not-found'], project.call('Subscriber.DeleteSubscription', { name }))
}

export function topicTap(project: Project, topic: string, host: ProviderHost): Tap {
  return {
    creates: `A temporary subscription, ${TAP_PREFIX}…, whose deliveries are billed. It is deleted afterwards, and expires after a day unused.`,
    async *listen({ signal, note }) {
      const name = project.pathOf(TAP_PREFIX + randomUUID())
      const forget = host.trackResource({ subscription: name })
      let mayExist = true
      try {
        const request = { name, topic, ackDeadlineSeconds: 60, ...LIMITED_LIFE }
        await project.call('Subscriber.CreateSubscription', request).catch((error: unknown) => {
          mayExist = !isFailure(error, 'forbidden', 'auth', 'not-found')
          throw error
        })
        yield []
        while (!signal.aborted) {
          const received = await pull(project, name, project.batchSize)
          if (received.length === 0) {
            await pause(POLL_MS, signal)
            continue
          }
          await project.call('Subscriber.Acknowledge', {
            subscription: name,
            ackIds: received.map(({ ackId }) => ackId),
          })
          yield received.map(toMessage)
        }
      } finally {
        const removal = mayExist ? deleteSubscription(project, name) : Promise.resolve()
        await removal.then(forget, () => note(`${name} could not be deleted yet; a later run will try again.`))
      }
    },
  }
}
