import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { formatClock, formatLongTime, formatTime, localZone, plural } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import type { Capture } from '../messages/capture.ts'
import { useCalmVersion } from './use-calm-version.ts'

const BUCKETS = 48

export function Histogram({ capture }: { readonly capture: Capture }): ReactNode {
  const between = useStore(capture.store, (state) => state.view.between)
  const histogram = useQuery(
    'captures.histogram',
    { capture: capture.id, buckets: BUCKETS },
    useCalmVersion(capture),
  ).value
  if (!histogram) {
    return <small className="histogram">{histogram === null ? 'These messages carry no time.' : 'Counting…'}</small>
  }

  const { bucketMs, counts } = histogram
  const most = Math.max(1, ...counts)
  return (
    <section className="histogram" aria-label="Messages over time">
      <div className="histogram-bars">
        {counts.map((count, index) => {
          const from = histogram.from + index * bucketMs
          const to = from + bucketMs
          const picked = between !== undefined && from >= between.from && to <= between.to
          const label = `${plural(count, 'message')} from ${formatLongTime(from)} to ${formatClock(to)}`
          return (
            <button
              key={from}
              type="button"
              aria-label={label}
              title={label}
              aria-pressed={picked}
              disabled={count === 0}
              onClick={({ shiftKey }) => {
                const widened = between && { from: Math.min(from, between.from), to: Math.max(to, between.to) }
                void capture.setView({ between: shiftKey && widened ? widened : picked ? undefined : { from, to } })
              }}
            >
              <span style={{ height: count && `max(2px, ${(100 * count) / most}%)` }} />
            </button>
          )
        })}
      </div>
      <small className="numeric">
        <span>{formatTime(histogram.from)}</span>
        <span className="clip">{localZone}</span>
        <span>{formatTime(histogram.from + counts.length * bucketMs)}</span>
      </small>
    </section>
  )
}
