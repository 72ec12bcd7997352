import { sseSchema } from '../../../shared/providers/web-feeds.ts'
import { webProvider } from '../common/web-provider.ts'
import { openStream } from './request.ts'
import { listen } from './tap.ts'

export const provider = webProvider({
  schema: sseSchema,
  endpoint: (request, _settings, closing) => ({
    tap: { resumes: true, listen: (ctx, after) => listen(request, closing, ctx, after) },
  }),
  async probe(request, _settings, signal) {
    const response = await openStream(request, undefined, signal)
    response.destroy()
    return `The server answered ${response.statusCode}.`
  },
})
