import { decode, type Typed, typed } from './rhea-internals.ts'

/** In the order of their descriptors, which begin at 0x70. */
const SECTIONS = [
  'header',
  'delivery-annotations',
  'message-annotations',
  'properties',
  'application-properties',
  'data',
  'amqp-sequence',
  'amqp-value',
  'footer',
] as const
const FIRST_CODE = 0x70

const FIELDS = {
  header: ['durable', 'priority', 'ttl', 'first-acquirer', 'delivery-count'],
  properties: [
    'message-id',
    'user-id',
    'to',
    'subject',
    'reply-to',
    'correlation-id',
    'content-type',
    'content-encoding',
    'absolute-expiry-time',
    'creation-time',
    'group-id',
    'group-sequence',
    'reply-to-group-id',
  ],
}

export const JMS_MESSAGE_TYPE = 'x-opt-jms-msg-type'
export const JMS_TYPE_CODES: Readonly<Record<string, number>> = { map: 2, bytes: 3, text: 5 }

export type SectionName = (typeof SECTIONS)[number]
export type Fields = Readonly<Record<string, Typed | undefined>>

export interface Section {
  /** Absent for what is no section of the standard. */
  readonly name: SectionName | undefined
  readonly value: Typed
  readonly bytes: Buffer
}

export function isBody({ name }: Section): boolean {
  return name === 'data' || name === 'amqp-sequence' || name === 'amqp-value'
}

export function readSections(encoded: Buffer): Section[] {
  return decode(encoded).map(({ value: { descriptor, ...value }, bytes }) => {
    const code = descriptor?.value
    const name =
      typeof code === 'string'
        ? SECTIONS.find((known) => code.startsWith(`amqp:${known}:`))
        : SECTIONS[Number(Buffer.isBuffer(code) ? code.readBigUInt64BE() : code) - FIRST_CODE]
    return { name, value, bytes }
  })
}

export function section(name: SectionName, value: Typed): Typed {
  return { ...value, descriptor: typed('SmallUlong', FIRST_CODE + SECTIONS.indexOf(name)) }
}

/** The fields of a header or properties section that are set. */
export function readFields(name: keyof typeof FIELDS, list: Typed | undefined): Fields {
  const values = Array.isArray(list?.value) ? (list.value as Typed[]) : []
  return Object.fromEntries(
    FIELDS[name]
      .map((field, index) => [field, values[index]] as const)
      .filter(([, value]) => value && value.value !== null),
  )
}

export function fieldSection(name: keyof typeof FIELDS, fields: Fields): Typed {
  const values = FIELDS[name].map((field) => fields[field])
  return section(name, typed('List32', values.slice(0, values.findLastIndex(Boolean) + 1)))
}
