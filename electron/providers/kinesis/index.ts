import { ListStreamsCommand, paginateListStreams } from '@aws-sdk/client-kinesis'
import { kinesisSchema } from '../../../shared/providers/kinesis.ts'
import type { Settings } from '../../../shared/providers/manifest.ts'
import { AwsAccount, servicesByRegion } from '../common/aws/account.ts'
import { parseArn } from '../common/aws/arn.ts'
import { awsSteps } from '../common/aws/test-steps.ts'
import { NO_DESTINATION, notTested, runSteps } from '../common/test-steps.ts'
import type { Connection, Provider } from '../contract.ts'
import { streamEndpoint } from './endpoint.ts'
import { shapes } from './shapes.ts'
import { createKinesisClient, type Kinesis, refTo, summaryOf } from './stream.ts'

interface KinesisConnection extends Connection {
  readonly account: AwsAccount
  serviceFor(stream?: string): Promise<Kinesis>
}

async function connect(given: Settings): Promise<KinesisConnection> {
  const settings = kinesisSchema.parse(given)
  const account = await AwsAccount.open(settings)
  const regionIn = (stream = ''): string | undefined => parseArn(stream)?.region
  const services = servicesByRegion(account, createKinesisClient, regionIn(settings.stream))
  const serviceFor = (stream?: string): Promise<Kinesis> => services(regionIn(stream))
  return {
    account,
    serviceFor,
    async list({ signal: abortSignal }) {
      const pages = await (await serviceFor()).call('kinesis:ListStreams', (client) =>
        Array.fromAsync(paginateListStreams({ client }, {}, { abortSignal })),
      )
      return pages.flatMap(({ StreamNames = [] }) => StreamNames.map((name) => ({ name, kind: 'stream' as const })))
    },
    async open(name, _options, { signal }) {
      const found = { kinesis: await serviceFor(name), ref: refTo(name) }
      const { StreamARN } = await summaryOf(found, signal)
      return streamEndpoint(name, { ...found, arn: String(StreamARN) })
    },
    // Each request stands alone, so there is no link to break.
    isBroken: () => false,
    close: async () => account.close(),
  }
}

export const provider: Provider = {
  shapes,
  connect,
  test: (settings, name, ctx) =>
    runSteps(async (defer) => {
      const { account, serviceFor, open, close } = await connect(settings)
      defer(close)
      const kinesis = await serviceFor(name)
      const list = (): Promise<unknown> =>
        kinesis.call('kinesis:ListStreams', (client) =>
          client.send(new ListStreamsCommand({ Limit: 1 }), { abortSignal: ctx.signal }),
        )
      return [
        ...awsSteps(account, kinesis, list, ctx.signal),
        {
          name: 'Destination',
          run: async () => (name ? `Stream ${(await open(name, {}, ctx)).name} exists.` : NO_DESTINATION),
        },
        notTested('Permission to read and send', "Trying it would use some of a shard's allowance, or write a record."),
      ]
    }, ctx.signal),
}
