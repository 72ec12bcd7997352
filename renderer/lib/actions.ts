import { useEffect, useRef } from 'react'
import { create } from 'zustand'
import { type ActionId, actionIds, actions } from '../../shared/ipc/actions.ts'
import { bridge } from './bridge.ts'
import { matchesShortcut, shortcutLabel } from './shortcuts.ts'

/** A falsy handler means that the action does not apply now. */
export type ActionHandlers = Partial<Record<ActionId, (() => unknown) | false>>

const mac = bridge.platform === 'darwin'

export const useAvailableActions = create<Partial<Record<ActionId, () => void>>>(() => ({}))

/** Offers these actions to the menus, the palette and the keyboard for as long as the component is shown. */
export function useActions(handlers: ActionHandlers): void {
  const latest = useRef(handlers)
  latest.current = handlers
  const offered = actionIds.filter((id) => handlers[id]).join()

  useEffect(() => {
    const ids = offered.split(',').filter(Boolean) as ActionId[]
    const call = (id: ActionId) => () => {
      const handler = latest.current[id]
      if (handler) handler()
    }
    useAvailableActions.setState(Object.fromEntries(ids.map((id) => [id, call(id)])))
    return () => useAvailableActions.setState(Object.fromEntries(ids.map((id) => [id, undefined])))
  }, [offered])
}

export function perform(id: ActionId): void {
  useAvailableActions.getState()[id]?.()
}

export function shortcutOf(id: ActionId): string | undefined {
  const { shortcut } = actions[id]
  return shortcut && shortcutLabel(shortcut, mac)
}

/** Behind a dialog only the privacy switch works, so no key acts on messages that the user cannot see. */
const isReachable = (id: ActionId) => id === 'privacy' || !document.querySelector('dialog:modal')

export function connectActions(): void {
  bridge.onPush((push) => {
    if (push.type === 'action' && isReachable(push.action)) perform(push.action)
  })

  window.addEventListener('keydown', (event) => {
    const id = actionIds.find((candidate) => matchesShortcut(actions[candidate].shortcut ?? '', event, mac))
    if (!id || !isReachable(id) || event.defaultPrevented) return
    event.preventDefault()
    if (!event.repeat) perform(id)
  })

  useAvailableActions.subscribe((available) => {
    void bridge.request('menu.enable', { actions: actionIds.filter((id) => available[id]) })
  })
}
