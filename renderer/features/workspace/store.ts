import { create } from 'zustand'
import type { Place } from '../../../shared/commands/define.ts'
import { selectConnection, useConnections } from '../connections/store.ts'
import { Capture } from '../messages/capture.ts'
import { Session } from './session.ts'

interface SessionsState {
  /** They stay open behind the current one, so that held messages, tails and watches carry on. */
  readonly sessions: readonly Session[]
  /** The session last shown for each connection. */
  readonly current: Readonly<Record<string, Session | undefined>>
}

export const useSessions = create<SessionsState>(() => ({ sessions: [], current: {} }))

export function findSession(sessions: readonly Session[], { connection, destination }: Place): Session | undefined {
  return sessions.find(
    ({ place, copyOf }) => !copyOf && place.connection === connection && place.destination === destination,
  )
}

/** The session of a place, opened if need be but not shown. */
export function sessionAt(place: Place): Session {
  return findSession(useSessions.getState().sessions, place) ?? add(new Session(place))
}

export function openPlace(place: Place): Session {
  return show(sessionAt(place))
}

/** Shows a capture: in the session that has it, or else on its own, as a copy described by `copyOf`. */
export function openCapture(id: string, place: Place, copyOf: string): Session {
  const owner = useSessions.getState().sessions.find((session) => session.store.getState().capture?.id === id)
  const session = owner ?? add(new Session(place, { capture: new Capture(id), copyOf }))
  session.showTab('messages')
  return show(session)
}

function add(session: Session): Session {
  useSessions.setState(({ sessions }) => ({ sessions: [...sessions, session] }))
  return session
}

function show(session: Session): Session {
  const { connection } = session.place
  // The sidebar does not list a copy, so nothing would lead back to it.
  const left = useSessions.getState().current[connection]
  if (left?.copyOf && left !== session) closeSession(left)
  useSessions.setState(({ current }) => ({ current: { ...current, [connection]: session } }))
  selectConnection(connection)
  return session
}

export function closeSession(closing: Session): void {
  closing.close()
  useSessions.setState(({ sessions, current }) => ({
    sessions: sessions.filter((session) => session !== closing),
    current: Object.fromEntries(Object.entries(current).filter(([, session]) => session !== closing)),
  }))
}

export function closeSessionsOf(connection: string): void {
  for (const session of useSessions.getState().sessions) {
    if (session.place.connection === connection) closeSession(session)
  }
}

export function currentSession(): Session | undefined {
  return useSessions.getState().current[useConnections.getState().selectedId ?? '']
}

export function useCurrentSession(): Session | undefined {
  const selectedId = useConnections((state) => state.selectedId)
  return useSessions((state) => state.current[selectedId ?? ''])
}
