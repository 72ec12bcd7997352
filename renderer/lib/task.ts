import { useEffect, useState } from 'react'
import { createStore, useStore } from 'zustand'
import type { Consent, Progress } from '../../shared/commands/events.ts'
import type { CommandInput, CommandName, CommandOutput } from '../../shared/commands/index.ts'
import type { Problem } from '../../shared/model/errors.ts'
import { noteActivity } from './activity.ts'
import { run } from './bridge.ts'

/** A refusal that the user can overcome, by consenting or by lifting read-only mode. */
export interface Obstacle {
  readonly problem: Problem
  retry(consent?: Consent): void
}

export interface TaskState {
  readonly running: boolean
  readonly count?: Extract<Progress, { type: 'count' }>
  readonly obstacle?: Obstacle
  readonly problem?: Problem
}

const IDLE: TaskState = { running: false }

/** One user-started command at a time, with its progress, its questions and its failure. */
export class Task {
  readonly store = createStore<TaskState>(() => IDLE)
  #controller?: AbortController
  #withdrawn = false

  /** Resolves with nothing if the command failed or the user declined; the store then says which. */
  async run<Name extends CommandName>(
    name: Name,
    input: CommandInput<Name>,
    onProgress?: (progress: Progress) => void,
  ): Promise<CommandOutput<Name> | undefined> {
    // A new request replaces a question that was left unanswered, but never cuts running work short.
    if (this.store.getState().obstacle) this.cancel()
    else if (this.store.getState().running) return undefined

    const controller = new AbortController()
    this.#controller = controller
    this.#withdrawn = false
    const { signal } = controller
    const show = (state: TaskState) => this.#controller === controller && this.store.setState(state, true)

    let consent: Consent = {}
    while (!signal.aborted) {
      show({ running: true })
      const result = await run(name, input, {
        signal,
        consent,
        onProgress: (progress) => {
          if (progress.type === 'count') show({ running: true, count: progress })
          onProgress?.(progress)
        },
      })
      noteActivity()
      if (result.ok) {
        show(IDLE)
        return result.value
      }
      const problem = result.error
      if (problem.code === 'cancelled' || signal.aborted) break
      if (problem.code !== 'needs-consent' && problem.code !== 'read-only') {
        show({ running: false, problem })
        return undefined
      }
      if (this.#withdrawn) break
      const answer = await new Promise<Consent | undefined>((retry) => {
        signal.addEventListener('abort', () => retry(undefined))
        show({ running: false, obstacle: { problem, retry } })
      })
      consent = { ...consent, ...answer, agreed: [...(consent.agreed ?? []), ...(answer?.agreed ?? [])] }
    }
    show(IDLE)
    return undefined
  }

  readonly cancel = (): void => this.#controller?.abort()

  /** What the command was about has changed, so no answer may now carry it on. Work under way is left to finish. */
  withdraw(): void {
    this.#withdrawn = true
    if (this.store.getState().obstacle) this.cancel()
  }

  readonly dismiss = (): void => this.store.setState({ problem: undefined })
}

/** A task that ends with the component that owns it. */
export function useTask(): Task {
  const [task] = useState(() => new Task())
  useEffect(() => task.cancel, [task])
  return task
}

export function useRunning(task: Task): boolean {
  return useStore(task.store, (state) => state.running)
}
