import { type ActionId, actions } from '../../shared/ipc/actions.ts'
import { type ActionHandlers, shortcutOf } from '../lib/actions.ts'
import type { MenuItem } from './Menu.tsx'

const DESTRUCTIVE: readonly ActionId[] = ['purge', 'deadLetter', 'delete']

/** Menu items for those of `ids` that apply now, worded as in the native menus. */
export function actionItems(handlers: ActionHandlers, ids: readonly ActionId[]): MenuItem[] {
  return ids.flatMap((id) => {
    const onSelect = handlers[id]
    if (!onSelect) return []
    return { label: actions[id].label, shortcut: shortcutOf(id), danger: DESTRUCTIVE.includes(id), onSelect }
  })
}
