import type { Msg } from '@nats-io/transport-node'
import { settingRows } from '../common/details.ts'
import { Feed } from '../common/feed.ts'
import type { Endpoint } from '../contract.ts'
import type { Link } from './link.ts'
import { liveMessage } from './message.ts'
import { subjectPublish } from './publish.ts'
import { subscribe } from './subscription.ts'

export function subjectEndpoint(link: Link, subject: string): Endpoint {
  const { version, server_name, max_payload } = link.client.info ?? {}
  const settings = settingRows({ Server: server_name, Version: version, 'Largest message': max_payload })
  return {
    name: subject,
    kind: 'topic',
    publish: subjectPublish(link, subject),
    describe: async () => ({ settings, tables: [], routes: [] }),
    tap: {
      creates: `A subscription to "${subject}". Meanwhile, a request there that nobody serves waits for its timeout instead of failing at once.`,
      async *listen({ signal }) {
        const feed = new Feed()
        const push = (message: Msg): void => feed.push(liveMessage(message))
        const unsubscribe = await subscribe(link, subject, {}, { push, fail: (failure) => feed.fail(failure) })
        try {
          yield* feed.read(signal)
        } finally {
          await unsubscribe()
        }
      },
    },
  }
}
