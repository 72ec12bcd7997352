import { setMaxListeners } from 'node:events'
import type { Progress } from '../../shared/commands/events.ts'
import { Failure } from '../../shared/model/errors.ts'
import type { Client, ClientOptions, RunOptions } from './api.ts'
import type { Call, Caller } from './call.ts'
import { dispatch } from './dispatch.ts'
import type { Services } from './services.ts'
import { Throttle } from './throttle.ts'

export function createClient(services: Services, options: ClientOptions): Client {
  const closing = new AbortController()
  const running = new Set<Promise<unknown>>()
  const caller: Caller = {
    surface: options.surface,
    readOnly: options.readOnly ?? false,
    notify: (event) => closing.signal.aborted || options.onEvent?.(event),
  }

  return {
    async run(name, input, { signal, consent = {}, onProgress, write = refuseLines }: RunOptions = {}) {
      const counts = new Throttle<Progress>((progress) => onProgress?.(progress))
      const call: Call = {
        services,
        caller,
        consent,
        write,
        signal: AbortSignal.any(signal ? [signal, closing.signal] : [closing.signal]),
        report: (progress) =>
          progress.type === 'count' ? counts.push(progress) : onProgress?.(services.redactor.value(progress)),
      }
      // Providers run many requests at once, each listening for the cancel.
      setMaxListeners(0, call.signal)
      const result = dispatch(name, input, call)
      running.add(result)
      await result
      running.delete(result)
      counts.stop()
      return result
    },

    async close() {
      closing.abort()
      await Promise.all(running)
      await services.leases.releaseAll(caller)
      await services.captures.closeAll(caller)
    },
  }
}

function refuseLines(): Promise<void> {
  throw new Failure('invalid-input', 'This read has nowhere to put its messages.', 'Give it a capture.')
}
