import { runSteps } from '../common/test-steps.ts'
import type { Provider } from '../contract.ts'
import { Broker } from './broker.ts'
import { loadConfig } from './config.ts'
import { connectionTo } from './connection.ts'
import { Link } from './link.ts'
import { shapes } from './shapes.ts'
import { testSteps } from './test-steps.ts'

export const provider: Provider = {
  shapes,
  test: (settings, destination, ctx) => runSteps((defer) => testSteps(settings, destination, defer, ctx), ctx.signal),
  async connect(settings, _host, { signal }) {
    const config = await loadConfig(settings)
    const link = await Link.open(config, 'reading', signal)
    try {
      return connectionTo(new Broker(config, link))
    } catch (error) {
      await link.close()
      throw error
    }
  },
}
