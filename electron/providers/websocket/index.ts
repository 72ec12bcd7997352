import { webSocketSchema } from '../../../shared/providers/web-feeds.ts'
import { webProvider } from '../common/web-provider.ts'
import { framePublish } from './publish.ts'
import { Session } from './session.ts'
import { listen } from './tap.ts'

export const provider = webProvider({
  schema: webSocketSchema,
  endpoint: (request, settings, closing) => ({
    tap: {
      creates: `This opens a session on ${request.where}${settings.firstMessage ? ' and sends the first message' : ''}. Some servers end a user's other session.`,
      listen: (ctx) => listen(request, settings, closing, ctx),
    },
    publish: framePublish(request, settings, closing),
  }),
  async probe(request, { subprotocol }, signal) {
    const session = await Session.open(request, subprotocol, signal)
    session.close()
    return 'The server accepted the handshake. Nothing was sent.'
  },
})
