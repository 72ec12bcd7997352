import type { DestinationDetails } from '../../../shared/model/destination.ts'
import { Failure, isFailure } from '../../../shared/model/errors.ts'
import { connectingProvider } from '../common/connecting-provider.ts'
import { settingRows, table } from '../common/details.ts'
import { unless } from '../common/failures.ts'
import { notTested } from '../common/test-steps.ts'
import type { Connection } from '../contract.ts'
import { topicBrowse } from './browse.ts'
import { fieldsOf } from './change-header.ts'
import { diagnoseTopic } from './diagnose.ts'
import { Org } from './org.ts'
import { topicPublish } from './publish.ts'

/** Every org has this channel, so asking about it proves a login. */
const STANDARD_CHANNEL = '/data/ChangeEvents'

async function describe(org: Org, name: string, signal: AbortSignal): Promise<DestinationDetails> {
  const { canPublish, canSubscribe, schemaId } = await org.topic(name, signal)
  // A channel of several event types has no one schema.
  const fields = schemaId ? fieldsOf(await org.schema(schemaId, signal)) : []
  const rows = fields.map((field) => [field.name, field.type.name ?? JSON.stringify(field.type.schema())])
  return {
    settings: settingRows({ canSubscribe, canPublish, schemaId }),
    tables: [table('Fields', ['Name', 'Type'], rows)],
    routes: [],
  }
}

function connectionTo(org: Org): Connection {
  return {
    async open(name, _options, { signal }) {
      const { canPublish } = await org.topic(name, signal).catch((error: unknown) => {
        // Salesforce answers a misspelt topic and a forbidden one alike.
        if (!isFailure(error, 'forbidden', 'not-found')) throw error
        const message = `There is no topic "${name}", or the user may not read it.`
        throw new Failure(
          'not-found',
          message,
          'Write it as /data/NAMEChangeEvent or /event/NAME__e, and check the permissions.',
        )
      })
      return {
        name,
        kind: 'stream',
        browse: topicBrowse(org, name),
        publish: canPublish ? topicPublish(org, name) : undefined,
        describe: (ctx) => describe(org, name, ctx.signal),
        diagnose: diagnoseTopic,
      }
    },
    // Nothing is held between requests, and a read fails by itself when its stream ends.
    isBroken: () => false,
    close: async () => org.api.close(),
  }
}

export const provider = connectingProvider({
  load: Org.open,
  connect: async (org) => connectionTo(org),
  async signedIn(_connection, org, signal) {
    await unless(['forbidden', 'not-found'], org.topic(STANDARD_CHANNEL, signal))
    return 'The Pub/Sub API accepts the session.'
  },
  afterwards: () => [
    notTested('Permission to subscribe and publish', "Trying it would use some of the org's allocation."),
  ],
})
