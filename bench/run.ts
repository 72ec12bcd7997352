import { cpus } from 'node:os'
import type { Figure } from './measure.ts'

const BENCHMARKS: Record<string, () => Promise<Figure[]>> = {
  receive: async () => (await import('./rabbitmq.ts')).receiving(),
  move: async () => (await import('./rabbitmq.ts')).moving(),
  sqs: async () => (await import('./sqs.ts')).sqs(),
  kafka: async () => (await import('./streams.ts')).kafka(),
  mqtt: async () => (await import('./streams.ts')).mqtt(),
  search: async () => (await import('./search.ts')).search(),
  million: async () => (await import('./window.ts')).million(),
  tail: async () => (await import('./window.ts')).fastTail(),
  start: async () => (await import('./start.ts')).start(),
}

function verdict({ ratio, target }: Figure): string {
  if (!target) return 'none'
  if ('atLeast' in target) return `at least ${target.atLeast}×: ${ratio >= target.atLeast ? 'met' : '**missed**'}`
  return `at most ${target.atMost}×: ${ratio <= target.atMost ? 'met' : '**missed**'}`
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS)
if (names.some((name) => !BENCHMARKS[name])) throw new Error(`Choose among ${Object.keys(BENCHMARKS).join(', ')}.`)

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n`)
console.log('| Work | Queuelens | Beside it | Ratio | Target |\n| --- | --- | --- | --- | --- |')
for (const name of names) {
  for (const figure of await BENCHMARKS[name]()) {
    console.log(
      `| ${figure.work} | ${figure.ours} | ${figure.peer} | ${figure.ratio.toFixed(2)}× | ${verdict(figure)} |`,
    )
  }
}
