import { z } from 'zod'
import type { CommandInput, CommandName, CommandOutput } from '../../shared/commands/index.ts'
import { PERMISSIONS, type Permission } from '../../shared/model/connection.ts'
import { Failure } from '../../shared/model/errors.ts'
import { stringHeader } from '../../shared/model/headers.ts'
import { LIMITS } from '../../shared/model/limits.ts'

/** Runs a command as the agent, and gives its result with the lines that it wrote. A failure is thrown. */
export type Run = <Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
) => Promise<{ value: CommandOutput<Name>; lines: string[] }>

export interface ToolResult {
  /** Our own words and counts. */
  readonly summary?: string
  /** JSON texts that hold whatever a broker or a producer wrote. */
  readonly data: readonly string[]
}

export interface Tool {
  readonly name: string
  readonly description: string
  /** It is listed when any one of these is granted somewhere. */
  readonly permissions: readonly Permission[]
  readonly hints: { readonly readOnlyHint: boolean; readonly destructiveHint: boolean }
  readonly input: z.ZodObject
  call(input: unknown, run: Run): Promise<ToolResult>
}

function tool<Shape extends z.ZodRawShape>(
  about: Pick<Tool, 'name' | 'description' | 'permissions' | 'hints'>,
  shape: Shape,
  call: (input: z.output<z.ZodObject<Shape>>, run: Run) => Promise<ToolResult>,
): Tool {
  const input = z.strictObject(shape)
  return { ...about, input, call: (given, run) => call(input.parse(given) as z.output<z.ZodObject<Shape>>, run) }
}

const READS = { readOnlyHint: true, destructiveHint: false }
const CHANGES = { readOnlyHint: false, destructiveHint: false }

const connection = z.string().describe('A name from list_connections')
const place = { connection, destination: z.string().describe('A queue, topic or stream') }
const max = z.int().min(1).max(LIMITS.agentMessages)
const where = z
  .string()
  .optional()
  .describe('Text to find, or comparisons such as json.eventId = "x" and receiveCount > 3')
const leases = z
  .array(z.string())
  .min(1)
  .max(LIMITS.heldMessages)
  .describe('Lease ids from receive; a message id will not do')

const each = (values: readonly unknown[]): string[] => values.map((value) => JSON.stringify(value))

export const TOOLS: readonly Tool[] = [
  tool(
    {
      name: 'list_connections',
      description: 'The connections that you may use, and what is granted on each.',
      permissions: PERMISSIONS,
      hints: READS,
    },
    {},
    async (_, run) => {
      const { value } = await run('connections.list', {})
      return {
        data: each(
          value.map(({ name, provider, environment, readOnly, agents }) => ({
            name,
            provider,
            environment,
            readOnly,
            grants: agents.grants,
          })),
        ),
      }
    },
  ),

  tool(
    {
      name: 'list_destinations',
      description: 'Queues, topics and streams, with their depth. Receives nothing.',
      permissions: ['list'],
      hints: READS,
    },
    { connection, contains: z.string().default('').describe('Only names that contain this') },
    async ({ contains, ...input }, run) => {
      const { value } = await run('destinations.list', input)
      return {
        summary: value.unlisted && 'The broker gave no list; destinations can be used by name.',
        data: each(value.destinations.filter(({ name }) => name.includes(contains))),
      }
    },
  ),

  tool(
    {
      name: 'destination_stats',
      description: 'One destination’s counts, settings, consumers and routes. Receives nothing.',
      permissions: ['list'],
      hints: READS,
    },
    place,
    async (input, run) => {
      const { value: readings } = await run('destinations.stats', {
        connection: input.connection,
        destinations: [input.destination],
      })
      const { value: details } = await run('destinations.describe', input)
      return { data: each([{ stats: readings[0]?.stats, ...details }]) }
    },
  ),

  tool(
    {
      name: 'diagnose',
      description:
        'Why messages are stuck or repeated, with evidence and a next step. Receives nothing unless peek is set, which needs the peek grant.',
      permissions: ['diagnose'],
      hints: CHANGES,
    },
    {
      ...place,
      peek: z.int().min(1).max(1_000).optional().describe('Also examine this many messages'),
      businessKey: z.string().optional().describe('A path such as json.orderId, to find a producer’s duplicates'),
      processingSeconds: z.number().positive().optional().describe('How long the handler takes over one message'),
    },
    async (input, run) => {
      const { findings, skipped, stats, deadLetterGroups } = (await run('diagnose.run', input)).value
      return { data: each([{ stats, findings, skipped, deadLetterGroups }]) }
    },
  ),

  tool(
    {
      name: 'peek',
      description: 'Shows messages and leaves them there. On some brokers a peek counts as a delivery.',
      permissions: ['peek'],
      hints: CHANGES,
    },
    { ...place, max: max.default(10), where },
    async (input, run) => {
      const { value, lines } = await run('messages.peek', input)
      return { summary: value.summary, data: lines }
    },
  ),

  tool(
    {
      name: 'receive',
      description:
        'Holds messages, hidden from their real consumers, until you acknowledge or release them or their time runs out.',
      permissions: ['receive'],
      hints: CHANGES,
    },
    {
      ...place,
      max: max.default(1),
      visibilitySeconds: z.int().min(1).max(900).optional(),
      waitSeconds: z.int().min(0).max(20).optional(),
    },
    async (input, run) => {
      const { value, lines } = await run('messages.receive', input)
      // The lease comes first, so that shortening a long message never cuts it off.
      const data = value.leases.map(
        ({ id, expiresAt }, index) =>
          `{"lease":"${id}","expiresAt":"${new Date(expiresAt).toISOString()}","input":${lines[index]}}`,
      )
      return { summary: value.summary, data }
    },
  ),

  tool(
    {
      name: 'release',
      description: 'Returns messages that you hold to their queue.',
      permissions: ['receive'],
      hints: CHANGES,
    },
    { leases },
    (input, run) => settle(input.leases, 'release', run),
  ),

  tool(
    {
      name: 'acknowledge',
      description: 'Deletes messages that you hold.',
      permissions: ['acknowledge'],
      hints: { readOnlyHint: false, destructiveHint: true },
    },
    { leases },
    (input, run) => settle(input.leases, 'ack', run),
  ),

  tool(
    { name: 'publish', description: 'Sends one message, exactly as given.', permissions: ['publish'], hints: CHANGES },
    {
      ...place,
      body: z.string(),
      bodyEncoding: z.enum(['utf8', 'base64']).optional(),
      headers: z.record(z.string(), z.string()).default({}),
      correlationId: z.string().optional(),
      groupId: z.string().optional().describe('The FIFO message group'),
      key: z.string().optional().describe('The record or partition key'),
    },
    async ({ headers, ...input }, run) => {
      const typed = Object.entries(headers).map(([name, value]) => stringHeader(name, value))
      return { summary: 'Sent.', data: each([(await run('messages.send', { ...input, headers: typed })).value]) }
    },
  ),
]

async function settle(ids: string[], outcome: 'ack' | 'release', run: Run): Promise<ToolResult> {
  const { value } = await run('leases.settle', { leases: ids, outcome })
  const refused = value.filter(({ error }) => error)
  if (refused.length === value.length && refused[0]?.error) throw Failure.from(refused[0].error)
  return { summary: `${value.length - refused.length} of ${value.length} settled.`, data: each(value) }
}
