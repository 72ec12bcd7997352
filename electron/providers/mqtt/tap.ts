import { errorText, Failure } from '../../../shared/model/errors.ts'
import { Feed } from '../common/feed.ts'
import type { Tap } from '../contract.ts'
import type { Config } from './config.ts'
import { Link } from './link.ts'
import { toMessage } from './message.ts'

/** Each tap has a session of its own, so that overlapping filters never share or double a message. */
export function filterTap(config: Config, filter: string, links: Set<Link>): Tap {
  return {
    async *listen({ signal }) {
      const link = await Link.open(config, signal)
      links.add(link)
      try {
        const feed = new Feed()
        link.life.onEnd((failure) => feed.fail(failure))
        link.client.on('message', (_topic, body, packet) => feed.push(toMessage(body, packet)))
        // As a list, since the client reads some keys of a map as options.
        await link.life.answer(link.client.subscribeAsync([filter], { qos: config.qos })).catch((error: unknown) => {
          const message = `The broker refused the subscription to "${filter}": ${errorText(error)}`
          throw (
            link.life.failure ?? new Failure('forbidden', message, "Check the user's ACL, or try a narrower filter.")
          )
        })
        yield* feed.read(signal)
      } finally {
        links.delete(link)
        await link.close()
      }
    },
  }
}
