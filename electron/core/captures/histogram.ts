import type { Histogram } from '../../../shared/commands/captures.ts'

export function histogram(times: Float64Array, buckets: number): Histogram | null {
  let from = Number.POSITIVE_INFINITY
  let to = Number.NEGATIVE_INFINITY
  for (const time of times) {
    if (time < from) from = time
    if (time > to) to = time
  }
  if (from > to) return null
  const bucketMs = Math.ceil((to - from + 1) / buckets)
  const counts = new Uint32Array(Math.floor((to - from) / bucketMs) + 1)
  for (const time of times) if (!Number.isNaN(time)) (counts[Math.floor((time - from) / bucketMs)] as number)++
  return { from, bucketMs, counts: [...counts] }
}
