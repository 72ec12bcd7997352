import { Argument, type Command } from 'commander'
import {
  type AgentAccess,
  type ConnectionView,
  PERMISSIONS,
  type Permission,
} from '../../../shared/model/connection.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { splitUrl } from '../../core/redact.ts'
import { verb } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { table } from '../table.ts'

export async function namedConnection(cli: Cli, name: string): Promise<ConnectionView> {
  const found = (await cli.run('connections.list', {})).find((view) => view.name === name)
  if (found) return found
  throw new Failure(
    'not-found',
    `There is no saved connection "${splitUrl(name).masked}".`,
    'List them with "queuelens connection ls".',
  )
}

export function addGrants(connection: Command, cli: Cli): void {
  const change = async (name: string, next: (access: AgentAccess) => AgentAccess): Promise<void> => {
    const { id, agents: before } = await namedConnection(cli, name)
    const { agents } = await cli.run('connections.grant', { connection: id, ...next(before) })
    await cli.print([agents], () => [
      `MCP is ${agents.enabled ? 'on' : 'off'} for ${name}${agents.grants.length ? '.' : ', and nothing is granted.'}`,
      ...table(agents.grants.map(({ permission, pattern }) => ({ PERMISSION: permission, DESTINATIONS: pattern }))),
    ])
  }
  const permissions = (help: string): Argument => new Argument('[permissions...]', help).choices(PERMISSIONS)

  verb(connection, 'grant <name>', 'turn MCP on for a connection, and let agents do what is named')
    .addArgument(permissions('with none, no tool is enabled'))
    .option('--destinations <pattern>', 'where it applies; * stands for any text', '*')
    .action((name: string, granted: Permission[], { destinations: pattern }: { destinations: string }) =>
      change(name, ({ grants }) => ({
        enabled: true,
        grants: [
          ...grants.filter((grant) => grant.pattern !== pattern || !granted.includes(grant.permission)),
          ...granted.map((permission) => ({ permission, pattern })),
        ],
      })),
    )

  verb(connection, 'revoke <name>', 'take permissions away from agents, at once')
    .addArgument(permissions('with none, all of them go and MCP is turned off'))
    .action((name: string, revoked: Permission[]) =>
      change(name, ({ enabled, grants }) =>
        revoked.length
          ? { enabled, grants: grants.filter(({ permission }) => !revoked.includes(permission)) }
          : { enabled: false, grants: [] },
      ),
    )
}
