import type { Msg, SubscriptionOptions } from '@nats-io/transport-node'
import type { Failure } from '../../../shared/model/errors.ts'
import { natsFailure } from './errors.ts'
import type { Link } from './link.ts'

interface Listener {
  push(message: Msg): void
  fail(failure: Failure): void
}

/** Resolves once the server has the subscription. The result ends it, after what is already on its way has arrived. */
export async function subscribe(
  link: Link,
  subject: string,
  options: Pick<SubscriptionOptions, 'queue' | 'max'>,
  listener: Listener,
): Promise<() => Promise<void>> {
  let refusal: Failure | undefined
  const callback = (error: Error | null, message: Msg): void => {
    if (error) {
      refusal = natsFailure(error, link.where)
      listener.fail(refusal)
    } else {
      listener.push(message)
    }
  }
  const subscription = await link.ask(async () => link.client.subscribe(subject, { ...options, callback }))
  await link.flush()
  if (refusal) throw refusal
  const stopListening = link.life.onEnd((failure) => listener.fail(failure))
  return async () => {
    stopListening()
    await link.ask(() => subscription.drain()).catch(() => undefined)
  }
}
