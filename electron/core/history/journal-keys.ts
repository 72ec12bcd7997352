import { randomUUID } from 'node:crypto'
import type { Keychain } from '../../platform/keychain.ts'
import type { Store } from '../../platform/store.ts'
import { newKey } from './sealing.ts'

/** Each entry names its key, so two processes that both make a first one lose nothing. */
export async function currentKey(store: Store, keychain: Keychain): Promise<{ keyId: string; key: Buffer }> {
  const names = store.documents<string>('journal-key')
  const currentId = names.get('current')
  const current = currentId && (await keyNamed(keychain, currentId))
  if (currentId && current) return { keyId: currentId, key: current }
  const made = { keyId: randomUUID(), key: newKey() }
  await keychain.set(`journal/${made.keyId}`, made.key.toString('base64'))
  names.set('current', made.keyId)
  return made
}

export async function keyNamed(keychain: Keychain, keyId: string): Promise<Buffer | undefined> {
  const text = (await keychain.available()) ? await keychain.get(`journal/${keyId}`) : undefined
  return text ? Buffer.from(text, 'base64') : undefined
}
