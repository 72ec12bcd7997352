import { expect } from 'vitest'

/** A running tail, with the lines and the progress that it has given so far. */
export function startTail(run, input) {
  const seen = { bodies: [], progress: [] }
  const stop = new AbortController()
  const options = {
    signal: stop.signal,
    write: async (lines) => void seen.bodies.push(...lines),
    onProgress: (event) => seen.progress.push(event),
  }
  const done = run('messages.tail', { template: '{{input.body}}', ...input }, options)
  const ofType = (type) => seen.progress.filter((event) => event.type === type)
  return {
    ...seen,
    done,
    ofType,
    listening: (times = 1) => expect.poll(() => ofType('listening').length, { timeout: 20_000 }).toBe(times),
    shows: (bodies) => expect.poll(() => seen.bodies, { timeout: 20_000 }).toEqual(bodies),
    stop: () => Promise.all([stop.abort(), done]),
  }
}
