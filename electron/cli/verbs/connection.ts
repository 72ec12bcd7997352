import type { Command } from 'commander'
import { type ConnectionView, MASK } from '../../../shared/model/connection.ts'
import { manifests } from '../../../shared/providers/index.ts'
import { fieldsOf, manifestForUrl, manifestOf } from '../../core/connections/fields.ts'
import { counted } from '../../core/wording.ts'
import { verb } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import type { DraftOptions } from '../connection-options.ts'
import { typedSettings, withDraft } from '../connection-options.ts'
import { say } from '../terminal.ts'
import { addGrants, namedConnection } from './grants.ts'

function mode({ readOnly, liftedUntil }: ConnectionView): string {
  if (liftedUntil) return `writable until ${new Date(liftedUntil).toISOString()}`
  return readOnly ? 'read-only' : 'writable'
}

function settingsText({ settings, secretFields }: ConnectionView): string {
  const hidden = secretFields.filter((field) => !(field in settings)).map((field) => [field, MASK])
  return [...Object.entries(settings), ...hidden].map((pair) => pair.join('=')).join(' ')
}

export function addConnection(program: Command, cli: Cli): void {
  const connection = verb(
    program,
    'connection',
    'manage saved connections; their secrets go to the keychain',
    'queuelens connection add rabbit amqp://app@localhost --secret password',
    'queuelens connection add prod sqs --set region=eu-west-1 --set profile=prod --env production',
    `queuelens connection grant prod list peek --destinations 'orders-*'`,
  )
  const show = (views: readonly ConnectionView[]): Promise<void> =>
    cli.list(views, (view) => ({
      NAME: view.name,
      PROVIDER: view.provider,
      ENVIRONMENT: view.environment,
      MODE: mode(view),
      SETTINGS: settingsText(view),
    }))
  const readOnlyOf = ({ writable }: DraftOptions): boolean | undefined =>
    cli.options.readOnly ?? (writable ? false : undefined)

  verb(connection, 'ls', 'list connections')
    .alias('list')
    .action(async () => show(await cli.run('connections.list', {})))

  withDraft(
    verb(
      connection,
      'add <name> <url-or-provider>',
      `save a connection, by URL or as one of ${manifests.map(({ id }) => id).join(', ')}`,
    ),
  ).action(async (name: string, target: string, options: DraftOptions) => {
    const byUrl = manifestForUrl(target)
    const provider = byUrl?.id ?? target
    const settings = { ...(byUrl && { url: target }), ...(await typedSettings(provider, options)) }
    await show([
      await cli.run('connections.save', {
        name,
        provider,
        settings,
        environment: options.env,
        readOnly: readOnlyOf(options),
        journal: options.journal,
      }),
    ])
  })

  withDraft(verb(connection, 'edit <name>', 'change a connection; an empty value clears a field'))
    .option('--name <name>', 'rename it')
    .action(async (name: string, options: DraftOptions) => {
      const { id, provider, ...old } = await namedConnection(cli, name)
      const settings = { ...old.settings, ...(await typedSettings(provider, options)) }
      const draft = {
        id,
        provider,
        settings,
        name: options.name ?? name,
        environment: options.env ?? old.environment,
        journal: options.journal ?? old.journal,
      }
      await show([await cli.run('connections.save', { ...draft, readOnly: readOnlyOf(options) })])
    })

  verb(connection, 'duplicate <name> [new-name]', 'copy a connection with its secrets, but not its grants').action(
    async (from: string, name?: string) => show([await cli.run('connections.duplicate', { connection: from, name })]),
  )

  verb(connection, 'rm <name>', 'delete a connection and its secrets')
    .aliases(['remove', 'delete'])
    .action(async (name: string) => void (await cli.run('connections.delete', { connection: name })))

  verb(connection, 'lift <name>', 'lift read-only mode for 15 minutes')
    .option('--end', 'make it read-only again now')
    .action(async (name: string, { end }: { end?: boolean }) =>
      show([await cli.run('connections.lift', { connection: name, lifted: !end })]),
    )

  verb(connection, 'fields <provider>', 'list the settings that a provider has').action((provider: string) => {
    const fields = [...fieldsOf(manifestOf(provider))].map(([name, meta]) => ({ name, ...meta }))
    return cli.list(fields, ({ name, secret, label, help }) => ({
      FIELD: name,
      SECRET: secret ? 'yes' : '',
      MEANING: [label, help].filter(Boolean).join('. '),
    }))
  })

  verb(connection, 'export <file> [names...]', 'write connections to a file for a team, without secrets').action(
    async (file: string, names: string[]) => {
      const result = await cli.run('connections.export', { file, connections: names.length ? names : undefined })
      await cli.print([result], () => [`Exported ${counted(result.count, 'connection')} to ${file}.`])
    },
  )

  verb(connection, 'import <file>', 'add the connections in an exported file or an AsyncAPI document').action(
    async (file: string) => {
      const { added, notes, refused } = await cli.run('connections.import', { file })
      await show(added)
      for (const text of notes) say(text, 'yellow')
      if (refused > 0) process.exitCode = 1
    },
  )

  addGrants(connection, cli)
}
