import { Menu, type MenuItemConstructorOptions } from 'electron'
import { type ActionId, actionIds, actions, type WindowAction } from '../../shared/ipc/actions.ts'

const separator: MenuItemConstructorOptions = { type: 'separator' }

export function installMenu(onAction: (action: ActionId) => void): Menu {
  const items = (menu: WindowAction['menu']): MenuItemConstructorOptions[] =>
    actionIds
      .filter((id) => actions[id].menu === menu)
      .flatMap((id) => {
        const { label, shortcut, startsGroup } = actions[id]
        // The page handles the keys, since it knows when a dialog or an editor needs them.
        const item = { id, label, accelerator: shortcut, registerAccelerator: false, click: () => onAction(id) }
        return startsGroup ? [separator, item] : [item]
      })

  const mac = process.platform === 'darwin'
  const menu = Menu.buildFromTemplate([
    ...(mac ? [{ role: 'appMenu' } as const] : []),
    { label: 'File', submenu: [...items('File'), separator, { role: mac ? 'close' : 'quit' }] },
    { role: 'editMenu' },
    { label: 'Destination', submenu: items('Destination') },
    { label: 'Message', submenu: items('Message') },
    {
      label: 'View',
      submenu: [
        ...items('View'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
      ],
    },
    mac ? { role: 'windowMenu' } : { role: 'help', submenu: [{ role: 'about' }] },
  ])
  Menu.setApplicationMenu(menu)
  return menu
}

export function enableActions(menu: Menu, enabled: readonly string[]): void {
  for (const id of actionIds) {
    const item = menu.getMenuItemById(id)
    if (item) item.enabled = enabled.includes(id)
  }
}
