import type { Provider } from '../contract.ts'
import { Broker } from './broker.ts'
import { loadConfig } from './config.ts'
import { connectionTo } from './connection.ts'
import { Link } from './link.ts'
import { shapes } from './shapes.ts'
import { testConnection } from './test-steps.ts'

export const provider: Provider = {
  shapes,
  test: testConnection,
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
