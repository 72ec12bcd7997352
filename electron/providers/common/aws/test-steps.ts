import { type Failure, isFailure } from '../../../../shared/model/errors.ts'
import { addressOf, HTTP_SCHEMES } from '../broker-url.ts'
import { networkSteps, notTested, type Step } from '../test-steps.ts'
import type { AwsAccount } from './account.ts'
import { proxyUrl } from './agents.ts'
import type { AwsService, SdkClient } from './service.ts'

/** From DNS to the region. `list` is the service's cheapest listing call, which proves the credentials even if denied. */
export function awsSteps(
  account: AwsAccount,
  service: AwsService<SdkClient>,
  list: () => Promise<unknown>,
  signal: AbortSignal,
): Step[] {
  const proxy = proxyUrl(account.settings)
  const [dns, tcp, tls] = networkSteps(addressOf(proxy ?? service.url, HTTP_SCHEMES), account.tls, signal)
  let denied: Failure | undefined
  return [
    dns,
    tcp,
    proxy ? notTested('TLS', 'It runs inside the proxy tunnel, so signing in checks it.') : tls,
    {
      name: 'Sign-in',
      async run() {
        await list().catch((error: unknown) => {
          if (!isFailure(error, 'forbidden')) throw error
          denied = error
        })
        return `${service.url.host} accepts the credentials.`
      },
    },
    { name: 'Region', run: async () => `Requests are signed for ${service.region}.` },
    {
      name: 'Permission to list',
      run: async () => (denied ? { notTested: `${denied.message} Destinations can be opened by name.` } : 'Allowed.'),
    },
  ]
}
