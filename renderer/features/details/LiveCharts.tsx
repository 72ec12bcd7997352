import { type ReactNode, useEffect, useState } from 'react'
import type { DestinationView, StatsReading } from '../../../shared/commands/destinations.ts'
import { useTicks } from '../../lib/clock.ts'
import { formatCount, formatDuration } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import { depthLabel } from '../destinations/kinds.ts'

interface LiveChartsProps {
  readonly connection: string
  readonly view: DestinationView
}

const EVERY_SECONDS = 5
const KEPT_SAMPLES = 120

export function LiveCharts({ connection, view: { name, kind, receive } }: LiveChartsProps): ReactNode {
  const deadLetterTo = receive?.deadLetterTo
  const destinations = deadLetterTo ? [name, deadLetterTo] : [name]
  const latest = useQuery(
    'destinations.stats',
    { connection, destinations, thorough: true },
    useTicks(EVERY_SECONDS * 1_000),
  ).value
  const [samples, setSamples] = useState<readonly StatsReading[][]>([])
  useEffect(() => {
    if (latest) setSamples((earlier) => [...earlier, latest].slice(-KEPT_SAMPLES))
  }, [latest])

  const series = (of: string | undefined, count: 'depth' | 'inFlight' | 'oldestAgeSeconds') =>
    samples.flatMap((readings) => readings.find((reading) => reading.name === of)?.stats?.[count] ?? [])

  return (
    <section className="charts" aria-label="Live counts">
      <Chart title={depthLabel(kind)} values={series(name, 'depth')} format={formatCount} />
      <Chart title="In flight" values={series(name, 'inFlight')} format={formatCount} />
      <Chart title="Oldest message" values={series(name, 'oldestAgeSeconds')} format={formatDuration} />
      <Chart title="Dead letters" values={series(deadLetterTo, 'depth')} format={formatCount} />
    </section>
  )
}

function Chart({
  title,
  values,
  format,
}: {
  title: string
  values: readonly number[]
  format: (value: number) => string
}): ReactNode {
  const current = values.at(-1)
  if (current === undefined) return null
  const peak = Math.max(...values)
  const drawn = values.length > 1 ? values : [current, current]
  const points = drawn
    .map((value, index) => `${(100 * index) / (drawn.length - 1)},${38 - (32 * value) / (peak || 1)}`)
    .join(' ')

  return (
    <figure className="card chart">
      <figcaption className="muted">{title}</figcaption>
      <strong className="numeric">{format(current)}</strong>
      <svg viewBox="0 0 100 40" preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`0,40 ${points} 100,40`} />
        <polyline points={points} />
      </svg>
      <small>
        Peak {format(peak)} in the last {formatDuration(values.length * EVERY_SECONDS)}
      </small>
    </figure>
  )
}
