import { pause } from '../../support/pause.ts'
import type { HandlersOf } from '../call.ts'

export const appHandlers: HandlersOf<'app' | 'sandbox'> = {
  'app.status': async (_, { services }) => ({ keychain: await services.keychain.available(), home: services.home }),

  async 'sandbox.run'({ port }, call) {
    call.services.sandbox.shares = true
    call.report({ type: 'listening', url: await call.services.sandbox.start(port) })
    await pause(Number.POSITIVE_INFINITY, call.signal)
    return null
  },
}
