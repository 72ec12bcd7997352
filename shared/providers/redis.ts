import { z } from 'zod'
import { brokerUrlFields, flagField, integerField, textField, tlsFields } from './fields.ts'
import type { ProviderManifest } from './manifest.ts'

// Three providers that share a server: streams, key changes, and BullMQ's jobs.

const REDIS_SCHEMES = ['redis', 'rediss']
const BULLMQ_SCHEMES = ['bullmq', 'bullmqs']

function serverFields(schemes: readonly string[]) {
  return {
    ...brokerUrlFields(schemes, 'redis://localhost:6379'),
    database: integerField(0, 65_535, {
      label: 'Database',
      placeholder: '0',
      help: 'Wins over the one in the URL’s path.',
    }),
    ...tlsFields,
  }
}

export type RedisServerSettings = z.infer<z.ZodObject<ReturnType<typeof serverFields>>>

export const redisSchema = z.object({
  ...serverFields(REDIS_SCHEMES),
  bodyField: textField({
    label: 'Body field',
    help: 'The field of an entry that is its body. Blank looks for body, data, payload or message. The other fields are headers.',
  }),
})

export const redisManifest: ProviderManifest = {
  id: 'redis',
  label: 'Redis Streams',
  schema: redisSchema,
  schemes: REDIS_SCHEMES,
  destinationHelp: 'A stream’s key, or KEY/GROUP for that group’s pending entries.',
  sendFields: [
    { name: 'bodyField', label: 'Body field', type: 'string', help: 'Blank uses the connection’s, or else "body".' },
    { name: 'bodyIndex', label: 'Fields before the body', type: 'uint32', help: 'Blank puts the body first.' },
  ],
  sendParts: ['headers'],
  asyncApiProtocols: { redis: 'redis' },
  manual: {
    peek: 'Reads with XREAD and XPENDING, so no group, owner, count or idle time changes.',
    acknowledge: 'An action on a pending entry, as is claiming it. The entry stays in the stream.',
    permissions: {
      list: '+scan +xinfo',
      peek: '+type +xread +xrange +xrevrange +xinfo +xpending',
      acknowledge: '+xack; +xclaim to claim',
      send: '+xadd',
      purge: '+xtrim',
    },
  },
}

export const redisKeysSchema = z.object({
  ...serverFields([...REDIS_SCHEMES, 'redis-keys']),
  pattern: textField({ label: 'Key pattern', placeholder: '*' }),
  values: flagField({
    label: 'Read values',
    help: 'Reads each key just after it changes, so a later change may show. A read counts as a use of the key for eviction.',
  }),
})

export const redisKeysManifest: ProviderManifest = {
  id: 'redis-keys',
  label: 'Redis key changes',
  schema: redisKeysSchema,
  schemes: ['redis-keys'],
  destinationHelp: 'A key pattern, such as session:*.',
  defaultDestination: ({ pattern }) => String(pattern || '*'),
  sendFields: [],
  sendParts: [],
  manual: {
    peek: 'There is nothing to peek at. A tail subscribes to keyspace notifications; it says when they are off, and never turns them on.',
    acknowledge: 'Nothing is acknowledged.',
    permissions: {
      tap: '+psubscribe on &__keyspace@* and &__keyevent@*; +config|get is optional',
      values: '+@read on the keys',
    },
  },
}

export const bullMqSchema = z.object({
  ...serverFields([...REDIS_SCHEMES, ...BULLMQ_SCHEMES]),
  prefix: textField({ label: 'Prefix', placeholder: 'bull', help: 'Also taken from ?prefix= in the URL.' }),
})

export const bullMqManifest: ProviderManifest = {
  id: 'bullmq',
  label: 'BullMQ',
  schema: bullMqSchema,
  schemes: BULLMQ_SCHEMES,
  destinationHelp:
    'A queue, or QUEUE/ and one of waiting, active, delayed, failed, completed, waiting-children and events.',
  sendFields: [
    { name: 'jobName', label: 'Job name', type: 'string', help: 'Blank is "default".' },
    { name: 'priority', label: 'Priority', type: 'uint32' },
    { name: 'delaySeconds', label: 'Delay (seconds)', type: 'uint32' },
    { name: 'attempts', label: 'Attempts', type: 'uint32' },
    { name: 'backoff', label: 'Backoff', type: 'string', help: 'JSON, such as {"type":"fixed","delay":1000}.' },
  ],
  sendParts: [],
  manual: {
    peek: 'Reads the queue’s keys directly. It starts no worker, and runs none of BullMQ’s getters, which can write.',
    acknowledge: 'Jobs are not received. Retry, promote and remove are actions, run through BullMQ itself.',
    permissions: {
      list: '+scan +@read',
      peek: '+@read',
      diagnose: '+client|list',
      'send and actions': '+@scripting +@write +@read +info',
    },
  },
}
