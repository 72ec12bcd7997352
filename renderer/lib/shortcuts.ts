export type Keys = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>

/** Every shortcut is `CmdOrCtrl+`, perhaps `Shift+`, and a key. */
export function matchesShortcut(shortcut: string, keys: Keys, mac: boolean): boolean {
  const parts = shortcut.split('+')
  return (
    (mac ? keys.metaKey : keys.ctrlKey) &&
    !keys.altKey &&
    keys.shiftKey === parts.includes('Shift') &&
    keys.key.toLowerCase() === parts.at(-1)?.toLowerCase()
  )
}

export function shortcutLabel(shortcut: string, mac: boolean): string {
  return mac ? shortcut.replace('CmdOrCtrl+', '⌘').replace('Shift+', '⇧') : shortcut.replace('CmdOrCtrl', 'Ctrl')
}
