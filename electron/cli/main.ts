import { CommanderError } from 'commander'
import { type ErrorCode, toProblem } from '../../shared/model/errors.ts'
import { buildProgram } from './program.ts'
import { toStdout } from './stdout.ts'
import { say } from './terminal.ts'

const EXIT_CODES: Partial<Record<ErrorCode, number>> = {
  'invalid-input': 2,
  'read-only': 3,
  'not-granted': 3,
  'needs-consent': 3,
}
/** A launcher and the terminal may each pass on the same Ctrl+C. */
const SAME_SIGNAL_MS = 500

const { program, cli } = buildProgram()

let interruptedAt: number | undefined
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    interruptedAt ??= Date.now()
    // The first one stops cleanly, releasing what is held; another one does not wait for that.
    if (Date.now() - interruptedAt > SAME_SIGNAL_MS) process.exit(1)
    cli.interrupt()
  })
}

try {
  // Left to guess, commander misreads the arguments when this runs on the Node inside Electron.
  await program.parseAsync(process.argv, { from: 'node' })
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2
  else {
    const { code, message, hint } = toProblem(error)
    say(message, 'red')
    say(hint)
    process.exitCode = EXIT_CODES[code] ?? 1
  }
} finally {
  await cli.close()
}
// An SDK's idle socket must not keep a finished command waiting.
await toStdout([]).catch(() => undefined)
process.stdout.write('', () => process.stderr.write('', () => process.exit()))
