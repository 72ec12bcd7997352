export const CONNECT_TIMEOUT_MS = 10_000
/** How long a broker may take over a confirm or any other answer. */
export const ANSWER_TIMEOUT_MS = 30_000

export async function withDeadline<T>(work: Promise<T>, milliseconds: number, late: () => Error): Promise<T> {
  const deadline = Promise.withResolvers<never>()
  const timer = setTimeout(() => deadline.reject(late()), milliseconds)
  try {
    return await Promise.race([work, deadline.promise])
  } finally {
    clearTimeout(timer)
  }
}

export function durationText(seconds: number): string {
  const units = [
    ['d', 86_400],
    ['h', 3_600],
    ['min', 60],
  ] as const
  const [unit, size] = units.find(([, length]) => seconds >= length) ?? ['s', 1]
  return `${Number((seconds / size).toFixed(1))} ${unit}`
}
