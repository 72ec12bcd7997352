import { Worker } from 'node:worker_threads'
import { errorText, Failure, type Result } from '../../../shared/model/errors.ts'
import type { CaptureOperations, CaptureStatus } from './operations.ts'

type Method = keyof CaptureOperations

export interface WorkerRequest {
  readonly id: number
  readonly method: Method
  readonly args: readonly unknown[]
}

export type WorkerReply = { readonly id: number; readonly result: Result<unknown> } | { readonly status: CaptureStatus }

/** Calls into the capture thread, which starts on first use. */
export class WorkerLink {
  readonly #url: URL
  readonly #onStatus: (status: CaptureStatus) => void
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>()
  #worker: Worker | undefined
  #nextId = 0

  constructor(url: URL, onStatus: (status: CaptureStatus) => void) {
    this.#url = url
    this.#onStatus = onStatus
  }

  call<Name extends Method>(
    method: Name,
    ...args: Parameters<CaptureOperations[Name]>
  ): Promise<Awaited<ReturnType<CaptureOperations[Name]>>> {
    const id = this.#nextId++
    const answer = Promise.withResolvers<unknown>()
    this.#worker ??= this.#start()
    this.#worker.postMessage({ id, method, args } satisfies WorkerRequest)
    this.#pending.set(id, answer)
    return answer.promise as Promise<Awaited<ReturnType<CaptureOperations[Name]>>>
  }

  async close(): Promise<void> {
    await this.#worker?.terminate()
  }

  #start(): Worker {
    const worker = new Worker(this.#url)
    let cause = 'it was stopped'
    worker.on('message', (reply: WorkerReply) => {
      if ('status' in reply) return this.#onStatus(reply.status)
      const answer = this.#pending.get(reply.id)
      this.#pending.delete(reply.id)
      if (reply.result.ok) answer?.resolve(reply.result.value)
      else answer?.reject(Failure.from(reply.result.error))
    })
    worker.on('error', (error) => {
      cause = errorText(error)
    })
    worker.on('exit', () => {
      this.#worker = undefined
      const failure = new Failure('internal', `The captured copies are gone: ${cause}.`, 'Peek or receive again.')
      for (const answer of this.#pending.values()) answer.reject(failure)
      this.#pending.clear()
    })
    return worker
  }
}
