import type { Diagnosis } from '../../../shared/commands/diagnosis.ts'
import { type Opened, placeLabel } from '../places.ts'
import { counted, numeral } from '../wording.ts'
import { nameOf, type Seen } from './evidence.ts'

const BODIES = 20
const BODY_CHARACTERS = 4_000
const STAT_NAMES = {
  depth: 'waiting',
  inFlight: 'in flight',
  delayed: 'delayed',
  consumers: 'consumers',
  oldestAgeSeconds: 's since the oldest',
}

/** Names and ids come from the broker, so nothing in them may become a link, an image or a tag in the ticket. */
function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`<]|\](?=[([:])/g, '\\$&')
}

/** Markdown that also reads well as plain text. */
export function writeReport(opened: Opened, diagnosis: Omit<Diagnosis, 'report'>, bodies: readonly Seen[]): string {
  const { stats, findings, skipped, deadLetterGroups, routes, examined } = diagnosis
  const counts = Object.entries(STAT_NAMES).flatMap(([name, label]) => {
    const value = stats[name as keyof typeof STAT_NAMES]
    return value === undefined ? [] : [`${numeral(Math.round(value))} ${label}`]
  })
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length ? [`## ${title}`, lines.map((line) => `- ${plain(line)}`).join('\n')] : []
  const blocks = [
    `# Diagnosis of ${plain(placeLabel(opened))}`,
    `${new Date().toISOString()}, ${opened.connection.environment}. ${[...counts, `${counted(examined)} examined`].join(', ')}.`,
    ...(findings.length === 0 ? ['No problem was found.'] : []),
    ...findings.flatMap(({ title, severity, check, evidence, nextStep }) => [
      `## ${plain(title)} (${severity}: ${check})`,
      evidence.map((line) => `- ${plain(line)}`).join('\n'),
      `Next: ${plain(nextStep)}`,
    ]),
    ...section(
      'Dead letters',
      deadLetterGroups.map(({ count, origin, reason, schemaFailure }) =>
        [`${numeral(count)} from ${origin ?? 'an unknown origin'}`, reason, schemaFailure].filter(Boolean).join('; '),
      ),
    ),
    ...section(
      'Routes',
      routes.map(({ from, to, kind, label }) => `${from} → ${to} (${[kind, label].filter(Boolean).join(': ')})`),
    ),
    ...section(
      'Not checked',
      skipped.map(({ check, reason }) => `${check}: ${reason}`),
    ),
    ...bodies
      .slice(0, BODIES)
      .flatMap((each) => [
        `## Body of ${plain(nameOf(each))}`,
        (each.inspected.decoded.raw?.text ?? '(no body)').slice(0, BODY_CHARACTERS).replace(/^/gm, '    '),
      ]),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
