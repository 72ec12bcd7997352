import { expect, test } from 'vitest'
import { actions } from '../../shared/ipc/actions.ts'
import { matchesShortcut } from './shortcuts.ts'

const keys = { key: 'N', ctrlKey: true, metaKey: false, shiftKey: true, altKey: false }

test('every modifier counts, and macOS uses Command', () => {
  expect(matchesShortcut('CmdOrCtrl+Shift+N', keys, false)).toBe(true)
  expect(matchesShortcut('CmdOrCtrl+N', keys, false)).toBe(false)
  expect(matchesShortcut('CmdOrCtrl+Shift+N', { ...keys, altKey: true }, false)).toBe(false)
  expect(matchesShortcut('CmdOrCtrl+Shift+N', keys, true)).toBe(false)
})

test('no two actions share a shortcut', () => {
  const shortcuts = Object.values(actions).flatMap(({ shortcut }) => shortcut ?? [])
  expect(new Set(shortcuts).size).toBe(shortcuts.length)
})
