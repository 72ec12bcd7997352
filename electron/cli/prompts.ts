import { createInterface } from 'node:readline/promises'
import { Writable } from 'node:stream'
import { text } from 'node:stream/consumers'
import type { Consent } from '../../shared/commands/events.ts'
import { Failure, type Problem, type Question } from '../../shared/model/errors.ts'
import { counted } from '../core/wording.ts'
import { harmless, say } from './terminal.ts'

function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true
}

async function ask(prompt: string, { hidden = false } = {}): Promise<string> {
  if (hidden) process.stderr.write(prompt)
  const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr
  const lines = createInterface({ input: process.stdin, output, terminal: true })
  try {
    return await lines.question(harmless(prompt))
  } finally {
    lines.close()
    if (hidden) process.stderr.write('\n')
  }
}

/** The user's answer to a question from the core. Without a terminal and without the flag, it is a refusal. */
export async function answer(problem: Problem, question: Question, yes: boolean): Promise<Consent> {
  if (yes && question.kind === 'type-name') return { typedName: question.name }
  const points = question.kind === 'risk' ? [] : question.points
  const wording = [
    problem.message,
    ...points.filter((point) => point !== problem.message).map((point) => `  - ${point}`),
  ].join('\n')
  if (!hasTerminal())
    throw new Failure('needs-consent', wording, question.kind === 'risk' ? problem.hint : 'To go on, add --yes.')

  say(wording, 'yellow')
  const typed = (
    await ask(question.kind === 'type-name' ? `Type "${question.name}" to go on: ` : 'Go on? [y/N] ')
  ).trim()
  if (question.kind === 'type-name' ? typed !== question.name : !/^y(es)?$/i.test(typed)) {
    throw new Failure('needs-consent', 'That was not confirmed.', 'Nothing was done.')
  }
  return { risk: { risk: true }, confirm: { agreed: [...points] }, 'type-name': { typedName: typed } }[question.kind]
}

/** Kept off the command line, where the shell's history and the process list would show it. */
export async function readSecrets(fields: readonly string[]): Promise<Record<string, string | undefined>> {
  const secrets: string[] = []
  if (hasTerminal()) for (const field of fields) secrets.push(await ask(`${field}: `, { hidden: true }))
  else if (fields.length > 0) {
    const piped = (await text(process.stdin)).replace(/\r?\n$/, '')
    // One secret may have several lines, as a list of headers does.
    secrets.push(...(fields.length === 1 ? [piped] : piped.split(/\r?\n/)))
  }
  if (secrets.length === fields.length) return Object.fromEntries(fields.map((field, at) => [field, secrets[at]]))
  throw new Failure(
    'invalid-input',
    `${fields.length} secrets were named, but stdin has ${counted(secrets.length, 'line')}.`,
    `Give one line each for ${fields.join(', ')}, in that order.`,
  )
}
