/** Runs `work` one call at a time. Of the calls made meanwhile only the last is kept, so a slow core builds no queue. */
export function latestOnly<Input>(work: (input: Input) => Promise<void>): (input: Input) => void {
  let waiting: { input: Input } | undefined
  let busy = false

  async function drain(): Promise<void> {
    busy = true
    try {
      while (waiting) {
        const { input } = waiting
        waiting = undefined
        await work(input)
      }
    } finally {
      busy = false
    }
  }

  return (input) => {
    waiting = { input }
    if (!busy) void drain()
  }
}
