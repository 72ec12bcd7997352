import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { Keychain } from '../../platform/keychain.ts'

/** Connection secrets: in the keychain, or with no keychain in memory until quit. */
export class Secrets {
  readonly #keychain: Keychain
  readonly #memory = new Map<string, string>()

  constructor(keychain: Keychain) {
    this.#keychain = keychain
  }

  async get(connectionId: string, field: string): Promise<string | undefined> {
    const account = `${connectionId}/${field}`
    return this.#memory.get(account) ?? ((await this.#keychain.available()) ? this.#keychain.get(account) : undefined)
  }

  async set(connectionId: string, field: string, secret: string): Promise<void> {
    const account = `${connectionId}/${field}`
    if (!(await this.#keychain.available())) return void this.#memory.set(account, secret)
    this.#memory.delete(account)
    await this.#keychain.set(account, secret).catch((error: unknown) => {
      throw new Failure(
        'storage',
        `The keychain refused the secret: ${errorText(error)}`,
        'Unlock the keychain. On Windows an entry holds 2,560 bytes at most.',
      )
    })
  }

  async delete(connectionId: string, field: string): Promise<void> {
    const account = `${connectionId}/${field}`
    this.#memory.delete(account)
    if (await this.#keychain.available()) await this.#keychain.delete(account)
  }
}
