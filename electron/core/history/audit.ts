import type { AuditEntry } from '../../../shared/commands/history.ts'
import { type CommandName, commands } from '../../../shared/commands/index.ts'
import { errorText, type Result } from '../../../shared/model/errors.ts'
import type { LeaseResult } from '../../../shared/model/lease.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { Store } from '../../platform/store.ts'
import { type Call, note } from '../call.ts'
import type { Addressed } from '../dispatch.ts'
import { splitUrl } from '../redact.ts'

/** These leave the broker's messages alone, but someone may later ask who did them. */
const ALSO_AUDITED: readonly CommandName[] = [
  'connections.save',
  'connections.delete',
  'connections.lift',
  'connections.grant',
  'connections.import',
  'messages.tail',
  'webhook.listen',
  'webhook.control',
  'leases.reveal',
  'captures.export',
  'journal.open',
  'journal.clear',
  'audit.clear',
]

interface Audited extends Addressed {
  readonly name?: string
  readonly leases?: readonly string[]
  readonly outcome?: string
  readonly afterwards?: string
  readonly action?: string
  readonly peek?: number
}

export function recordInAudit(call: Call, command: CommandName, input: Audited, result: Result<unknown>): void {
  const { services, caller } = call
  const isQuiet = ['local', 'read'].includes(commands[command].effect) && !ALSO_AUDITED.includes(command) && !input.peek
  const isQuestion = !result.ok && result.error.code === 'needs-consent'
  if (caller.surface !== 'agent' && (isQuiet || isQuestion)) return
  try {
    const nameOf = (reference: string): string =>
      services.connections.all().find(({ id }) => id === reference)?.name ?? splitUrl(reference).masked
    const [leased] = services.leases.placesOf(caller, input.leases ?? [])
    const { target } = input
    const details = [
      input.outcome ?? input.afterwards ?? input.action,
      target && `to ${target.destination} on ${nameOf(target.connection)}`,
      result.ok && describe(result.value, input),
    ]
    const entry: AuditEntry = {
      at: Date.now(),
      surface: caller.surface,
      command,
      connection: input.connection ? nameOf(input.connection) : (leased?.connection.name ?? input.name),
      destination: input.destination ?? leased?.endpoint.name,
      outcome: result.ok ? 'done' : result.error.code,
      detail: details.filter(Boolean).join(', '),
    }
    services.store.run('INSERT INTO audit (json) VALUES (?)', JSON.stringify(services.redactor.value(entry)))
    services.store.run('DELETE FROM audit WHERE id <= last_insert_rowid() - ?', LIMITS.auditEntries)
  } catch (error) {
    // The command has already run, and its result must still reach the caller.
    note(call, `This could not be added to the audit list: ${errorText(error)}`)
  }
}

/** Only counts are taken from a result, so that no body can slip in. */
function describe(value: unknown, { leases, dryRun }: Audited): string {
  if (leases) return `${(value as LeaseResult[]).filter(({ error }) => !error).length} of ${leases.length} done`
  const counts = Object.entries(Array.isArray(value) ? {} : (value ?? {}))
    .filter(([name, count]) => typeof count === 'number' && count > 0 && !/^at$|Until$/.test(name))
    .map(([name, count]) => `${name} ${count}`)
  return [...(dryRun ? ['dry run'] : []), ...counts].join(', ')
}

export function listAudit(store: Store, max: number): AuditEntry[] {
  return store
    .all<{ json: string }>('SELECT json FROM audit ORDER BY id DESC LIMIT ?', max)
    .map(({ json }) => JSON.parse(json))
}

export function clearAudit(store: Store): void {
  store.run('DELETE FROM audit')
  store.compact()
}
