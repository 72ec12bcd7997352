import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { WorkerLink } from '../electron/core/captures/worker-link.ts'
import { body, type Figure, median, scratch, timed } from './measure.ts'

const COUNT = 1_000_000
const NEEDLE = 'chargeback'

/** The capture thread as the window uses it, timed from the thread that asks. */
export async function search(): Promise<Figure[]> {
  let onMatch = (): void => undefined
  const worker = new WorkerLink(
    new URL('../dist/capture-worker.js', import.meta.url),
    ({ matched }) => matched > 0 && onMatch(),
  )
  const file = join(scratch, 'bodies')
  await worker.call('open', 'bench', { provider: 'bench', destination: 'bench' })
  for (let from = 0; from < COUNT; from += 1_000) {
    const bodies = Array.from({ length: 1_000 }, (_, index) => body(from + index))
    appendFileSync(file, `${bodies.join('\n')}\n`)
    await worker.call(
      'append',
      'bench',
      bodies.map((text) => ({ body: Buffer.from(text), headers: [], properties: [], native: {} })),
    )
  }

  async function find(where: string): Promise<{ first: number; all: number }> {
    const started = performance.now()
    const first = new Promise<number>((resolve) => {
      onMatch = () => resolve(performance.now() - started)
    })
    const { matched } = await worker.call('view', 'bench', { where, onlyInvalid: false })
    if (matched !== COUNT / 10_000) throw new Error(`The search found ${matched}.`)
    return { all: performance.now() - started, first: await first }
  }
  const rounds = []
  for (let round = 0; round < 5; round++) {
    const grep = (await timed('grep', ['-c', NEEDLE, file], { LC_ALL: 'C' })).seconds * 1_000
    rounds.push({ grep, ...(await find(NEEDLE)), compared: (await find(`json.status = "${NEEDLE}"`)).all })
  }
  await worker.close()
  rmSync(file)

  const of = (name: string): number => median(rounds.map((round) => round[name]))
  const figure = (work: string, name: string, atMost?: number): Figure => ({
    work,
    ours: `${Math.round(of(name))} ms`,
    peer: `${Math.round(of('grep'))} ms (grep -c)`,
    ratio: of(name) / of('grep'),
    target: atMost ? { atMost } : undefined,
  })
  return [
    figure('text search of 1,000,000: first hits', 'first', 0.1),
    figure('the same: all hits', 'all', 2),
    figure('the same, by a JSON field', 'compared'),
  ]
}
