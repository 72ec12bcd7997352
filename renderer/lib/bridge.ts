import type { Consent, CoreEvent, Progress } from '../../shared/commands/events.ts'
import type { CommandInput, CommandName, CommandOutput } from '../../shared/commands/index.ts'
import type { Result } from '../../shared/model/errors.ts'

export const bridge = window.queuelens

export interface RunOptions {
  readonly signal?: AbortSignal
  readonly consent?: Consent
  readonly onProgress?: (progress: Progress) => void
}

const progressListeners = new Map<number, RunOptions['onProgress']>()
const eventListeners = new Set<(event: CoreEvent) => void>()
let lastId = 0

bridge.onPush((push) => {
  if (push.type === 'progress') progressListeners.get(push.id)?.(push.progress)
  if (push.type === 'event') for (const listener of eventListeners) listener(push.event)
})

/** Runs a command in the core. Errors are values. */
export async function run<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
  { signal, consent, onProgress }: RunOptions = {},
): Promise<Result<CommandOutput<Name>>> {
  const id = ++lastId
  const cancel = () => void bridge.request('command.cancel', { id })
  signal?.addEventListener('abort', cancel)
  progressListeners.set(id, onProgress)
  try {
    return (await bridge.request('command.run', { id, name, input, consent })) as Result<CommandOutput<Name>>
  } finally {
    signal?.removeEventListener('abort', cancel)
    progressListeners.delete(id)
  }
}

export function onCoreEvent(listener: (event: CoreEvent) => void): () => void {
  eventListeners.add(listener)
  return () => eventListeners.delete(listener)
}
