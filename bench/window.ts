import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, type Page } from '@playwright/test'
import { type AppWindow, launchWindow } from '../e2e/app/launch.ts'
import { startMosquitto } from '../e2e/brokers/mosquitto.ts'
import { body, type Figure, residentMegabytes, scratch } from './measure.ts'
import { fill, withRabbitMq } from './rabbitmq.ts'

const FRAME_BUDGET_MS = 50
const SECONDS = 10

/** The time from each frame to the next. */
function frameTimes(page: Page, scrolls: boolean): Promise<number[]> {
  return page.evaluate(
    async ([duration, isScrolling]) => {
      const scroller = document.querySelector('[data-testid="message-scroller"]')
      const gaps = []
      const first = await new Promise<number>(requestAnimationFrame)
      for (let last = first; last - first < duration; ) {
        const share = (last - first) / duration
        // First as a wheel would, and then as dragging the bar from there to the end.
        if (isScrolling)
          scroller.scrollTop = share < 0.5 ? scroller.scrollTop + 60 : (share - 0.5) * 2 * scroller.scrollHeight
        const now = await new Promise<number>(requestAnimationFrame)
        gaps.push(now - last)
        last = now
      }
      return gaps
    },
    [SECONDS * 1_000, scrolls] as const,
  )
}

function frameFigure(work: string, gaps: readonly number[]): Figure {
  const longest = Math.max(...gaps)
  const over = gaps.filter((gap) => gap > FRAME_BUDGET_MS + 0.5).length
  // Frames come in steps of a sixtieth of a second, so one of exactly 50 ms is within the budget.
  return {
    work,
    ours: `${Math.round(longest)} ms; ${over} of ${gaps.length} frames over`,
    peer: `${FRAME_BUDGET_MS} ms budget`,
    ratio: Math.round(longest) / FRAME_BUDGET_MS,
    target: { atMost: 1 },
  }
}

async function megabytes({ app }: AppWindow): Promise<number> {
  await sleep(3_000)
  const pids = await app.evaluate((electron) => electron.app.getAppMetrics().map(({ pid }) => pid))
  return pids.reduce((sum, pid) => sum + residentMegabytes(pid), 0)
}

export function million(): Promise<Figure[]> {
  return withRabbitMq(async (broker, rabbit) => {
    await rabbit.createQueue('log', { 'x-queue-type': 'stream' })
    await fill(rabbit, 'log', 1_000_000)
    const captured = async (count: number): Promise<AppWindow> => {
      const window = await launchWindow(join(scratch, `window-${count}`))
      await window.addConnection('bench', 'rabbitmq', { URL: broker.url })
      await window.open('log')
      await window.peek({ 'Most messages': count })
      await expect(window.count).toContainText(count.toLocaleString('en'), { timeout: 600_000 })
      return window
    }
    const small = await captured(100_000)
    const smallMemory = await megabytes(small)
    await small.closeWindow()
    const large = await captured(1_000_000)
    const largeMemory = await megabytes(large)
    const gaps = await frameTimes(large.page, true)
    await large.closeWindow()
    return [
      frameFigure('longest frame, scrolling 1,000,000 rows', gaps),
      {
        work: 'memory of the app with 1,000,000 captured',
        ours: `${Math.round(largeMemory)} MB`,
        peer: `${Math.round(smallMemory)} MB (with 100,000)`,
        ratio: largeMemory / smallMemory,
        target: { atMost: 1.5 },
      },
    ]
  })
}

export async function fastTail(): Promise<Figure[]> {
  const { connectAsync } = await import('mqtt')
  const broker = await startMosquitto()
  const window = await launchWindow(join(scratch, 'window-tail'))
  const publisher = await connectAsync(broker.url)
  try {
    await window.addConnection('bench', 'mqtt', { URL: broker.url })
    await window.openByName('bench')
    await window.tail()
    await sleep(1_000)
    publisher.publish('bench', body(0))
    await window.rows.first().waitFor()

    const total = 10_000 * SECONDS
    const started = performance.now()
    const frames = frameTimes(window.page, false)
    for (let sent = 1; sent < total; await sleep(10)) {
      for (const due = Math.min(total, (performance.now() - started) * 10); sent < due; sent++)
        publisher.publish('bench', body(sent))
    }
    const gaps = await frames
    await expect(window.count).toContainText(total.toLocaleString('en'), { timeout: 5_000 })
    return [frameFigure('longest frame, tailing 10,000 a second', gaps)]
  } finally {
    await publisher.endAsync(true)
    await window.closeWindow()
    await broker.stop()
  }
}
