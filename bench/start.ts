import { join } from 'node:path'
import { _electron } from '@playwright/test'
import { installedElectron } from '../bin/runtimes.js'
import { appEnvironment } from '../e2e/app/launch.ts'
import { electronFlags } from '../scripts/setup/electron.ts'
import { type Figure, median, scratch } from './measure.ts'

/** From the launch to a moment that the page itself records, so that the driver's polling is not counted. */
async function untilEntry(entry: string, name: string): Promise<number> {
  const started = Date.now()
  const app = await _electron.launch({
    executablePath: installedElectron(),
    args: [...electronFlags, entry],
    env: appEnvironment(join(scratch, 'start')),
  })
  const page = await app.firstWindow()
  const reached = await page.waitForFunction((wanted) => {
    const [mark] = performance.getEntriesByName(wanted)
    return mark && performance.timeOrigin + mark.startTime
  }, name)
  const milliseconds = (await reached.jsonValue()) - started
  await app.close()
  return milliseconds
}

export async function start(): Promise<Figure[]> {
  const times = { ours: [], empty: [] }
  for (let round = 0; round < 7; round++) {
    times.empty.push(await untilEntry(join(import.meta.dirname, 'peers/empty-window.js'), 'first-contentful-paint'))
    times.ours.push(await untilEntry(join(import.meta.dirname, '..'), 'usable'))
  }
  const [ours, empty] = [median(times.ours), median(times.empty)]
  return [
    {
      work: 'start to a usable window',
      ours: `${Math.round(ours)} ms`,
      peer: `${Math.round(empty)} ms (empty Electron window)`,
      ratio: ours / empty,
      target: { atMost: 2 },
    },
  ]
}
