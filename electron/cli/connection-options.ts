import { type Command, Option } from 'commander'
import type { Environment } from '../../shared/model/connection.ts'
import { environmentSchema } from '../../shared/model/connection.ts'
import type { Settings } from '../../shared/providers/manifest.ts'
import { manifestOf } from '../core/connections/fields.ts'
import type { Pair } from './arguments.ts'
import { pairs, repeated } from './arguments.ts'
import { readSecrets } from './prompts.ts'

export interface DraftOptions {
  readonly set?: readonly Pair[]
  readonly secret?: readonly string[]
  readonly env?: Environment
  readonly writable?: boolean
  readonly journal?: boolean
  readonly name?: string
}

export function withDraft(command: Command): Command {
  return command
    .option('--set <field=value>', `a setting; a secret may be '\${env:NAME}'; repeatable`, pairs)
    .option('--secret <field>', 'ask for this secret, or read it from stdin; for several, one a line', repeated)
    .addOption(
      new Option('--env <environment>', 'production starts read-only; --read-only makes any other so').choices(
        environmentSchema.options,
      ),
    )
    .option('--writable', 'turn read-only mode off for good')
    .option('--journal', 'keep deleted messages for undo (the default)')
    .option('--no-journal', 'keep no copy of deleted messages')
}

/** The command line has only text; each field's schema says what it stands for. */
export async function typedSettings(provider: string, { set = [], secret = [] }: DraftOptions): Promise<Settings> {
  const { shape } = manifestOf(provider).schema
  const settings: Record<string, Settings[string]> = {}
  for (const [name, text] of set) {
    const readings = [
      text,
      ...(/^\d+$/.test(text) ? [Number(text)] : []),
      ...(/^(true|false)$/.test(text) ? [text === 'true'] : []),
    ]
    settings[name] = readings.find((reading) => shape[name]?.safeParse(reading).success) ?? readings.at(-1)
  }
  return { ...settings, ...(await readSecrets(secret)) }
}
