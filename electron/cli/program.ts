import { Command, Option } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { Redactor } from '../core/redact.ts'
import { Cli } from './cli.ts'
import { harmless } from './terminal.ts'
import { addAct } from './verbs/act.ts'
import { addAudit } from './verbs/audit.ts'
import { addBrowsing } from './verbs/browsing.ts'
import { addCollection } from './verbs/collection.ts'
import { addCompletion } from './verbs/completion.ts'
import { addConnection } from './verbs/connection.ts'
import { addDiagnosis } from './verbs/diagnosis.ts'
import { addFiles } from './verbs/files.ts'
import { addHosts } from './verbs/hosts.ts'
import { addJournal } from './verbs/journal.ts'
import { addListen } from './verbs/listen.ts'
import { addPurge } from './verbs/purge.ts'
import { addReading } from './verbs/reading.ts'
import { addReplay } from './verbs/replay.ts'
import { addSchema } from './verbs/schema.ts'
import { addSend } from './verbs/send.ts'
import { addTest } from './verbs/test-connection.ts'
import { addTransfers } from './verbs/transfers.ts'
import { addWatch } from './verbs/watch.ts'

/** In the order of the help. */
const VERBS = [
  addBrowsing,
  addReading,
  addSend,
  addAct,
  addTransfers,
  addPurge,
  addFiles,
  addReplay,
  addSchema,
  addCollection,
  addWatch,
  addListen,
  addDiagnosis,
  addTest,
  addConnection,
  addJournal,
  addAudit,
  addHosts,
  addCompletion,
]

const AFTERWORD = `
Examples:
  queuelens ls -c sandbox
  queuelens peek -c sandbox hack-it-up-registrations --where 'json.eventId = "hack-26"' --json
  queuelens receive -c amqp://localhost orders --max 5 --then ack
  queuelens help move

Exit codes: 0 done, 1 failed or partly failed, 2 wrong usage, 3 refused by policy.`

export function buildProgram(): { program: Command; cli: Cli } {
  const program = new Command('queuelens')
    .description('Inspect queues and trigger payloads.')
    .version(manifest.version)
    .addOption(
      new Option('-c, --connection <connection>', 'a saved name, sandbox, a broker URL, or sqs, sns or kinesis').env(
        'QUEUELENS_CONNECTION',
      ),
    )
    .option('--json', 'print one JSON value a line')
    .option('--yes', 'answer confirmations with yes')
    .option('--accept-risk', 'go on where returning a message counts toward a delivery limit')
    .option('--read-only', 'refuse holding, settling, sending and purging')
    .configureHelp({ showGlobalOptions: true })
    // A usage error quotes the argument, which may be a URL with a password.
    .configureOutput({ outputError: (text, write) => write(harmless(new Redactor().text(text))) })
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText('after', AFTERWORD)
    .exitOverride()
  const cli = new Cli(program)
  for (const add of VERBS) add(program, cli)
  return { program, cli }
}
