import { binOf, succeeds } from './processes.ts'

export interface Tally {
  readonly passed: number
  readonly failed: number
}

const checks: Record<string, string[]> = {
  'Format and lint': [binOf('@biomejs/biome', 'biome'), 'check', '--error-on-warnings', '.'],
  'Types of the page': [binOf('typescript', 'tsc')],
  'Types of the Node side': [binOf('typescript', 'tsc'), '--project', 'electron'],
  'Import rules': [binOf('dependency-cruiser', 'depcruise'), 'shared', 'electron', 'renderer'],
}

export function runStaticChecks(): Tally {
  const results = Object.entries(checks).map(([title, command]) => {
    console.log(`\n${title}`)
    return succeeds(process.execPath, command)
  })
  const passed = results.filter(Boolean).length
  return { passed, failed: results.length - passed }
}
