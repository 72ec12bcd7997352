import { create } from 'zustand'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import type { Problem } from '../../../shared/model/errors.ts'
import { onCoreEvent, run } from '../../lib/bridge.ts'
import { orToast } from '../../ui/Toasts.tsx'

interface ConnectionsState {
  readonly loaded: boolean
  readonly connections: readonly ConnectionView[]
  readonly problem?: Problem
  /** Nothing is selected at start, so no broker is contacted unasked. */
  readonly selectedId?: string
}

export const useConnections = create<ConnectionsState>(() => ({ loaded: false, connections: [] }))

export async function reloadConnections(): Promise<void> {
  const result = await run('connections.list', {})
  useConnections.setState(
    result.ok
      ? { loaded: true, connections: result.value, problem: undefined }
      : { loaded: true, problem: result.error },
  )
}

export function trackConnections(): void {
  void reloadConnections()
  onCoreEvent((event) => event.type === 'connections' && reloadConnections())
  // The CLI shares the settings file.
  window.addEventListener('focus', reloadConnections)
}

export function selectConnection(id: string | undefined): void {
  useConnections.setState({ selectedId: id })
}

export function useConnection(id: string | undefined): ConnectionView | undefined {
  return useConnections((state) => state.connections.find((connection) => connection.id === id))
}

export function useSelectedConnection(): ConnectionView | undefined {
  return useConnection(useConnections((state) => state.selectedId))
}

export async function setLifted(connection: string, lifted: boolean): Promise<void> {
  await orToast(run('connections.lift', { connection, lifted }))
  await reloadConnections()
}

/** A journal entry or a sighting names its connection, and the window knows connections by id. */
export function connectionIdOf(idOrName: string): string {
  return useConnections.getState().connections.find(({ name }) => name === idOrName)?.id ?? idOrName
}
