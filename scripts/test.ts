import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runStaticChecks, type Tally } from './checks.ts'
import { binOf, succeeds } from './processes.ts'

const reports = mkdtempSync(join(tmpdir(), 'queuelens-reports-'))

function vitest(): Tally {
  const file = join(reports, 'vitest.json')
  const args = ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${file}`]
  const ok = succeeds(process.execPath, [binOf('vitest', 'vitest'), ...args])
  const report = readReport(file)
  return tally(ok, report?.numPassedTests, report?.numFailedTests)
}

function playwright(project: string): Tally {
  const file = join(reports, `${project}.json`)
  const args = ['test', `--project=${project}`, '--reporter=list,json']
  const ok = succeeds(process.execPath, [binOf('@playwright/test', 'playwright'), ...args], {
    env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: file },
  })
  const stats = readReport(file)?.stats
  return tally(ok, stats?.expected, stats?.unexpected)
}

function readReport(file: string) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
}

/** A runner that fails outside any test, in a hook or on import, still counts as a failure. */
function tally(ok: boolean, passed = 0, failed = 0): Tally {
  return { passed, failed: ok ? failed : Math.max(failed, 1) }
}

const tallies = process.argv.includes('packages')
  ? [playwright('packages')]
  : [runStaticChecks(), vitest(), playwright('window')]
rmSync(reports, { recursive: true })

const total = (key: keyof Tally) => tallies.reduce((sum, counts) => sum + counts[key], 0)
console.log(`\n${total('passed')} passed, ${total('failed')} failed`)
process.exitCode = total('failed') > 0 ? 1 : 0
