const SERVICE = 'queuelens'

export interface Keychain {
  /** False when there is no keychain, or it stays locked. The other methods then reject. */
  available(): Promise<boolean>
  get(account: string): Promise<string | undefined>
  set(account: string, secret: string): Promise<void>
  delete(account: string): Promise<void>
}

export function systemKeychain(): Keychain {
  // A native module, which an install without a compiler goes without.
  const keytar = async (): Promise<typeof import('keytar')> => (await import('keytar')).default
  const get = async (account: string): Promise<string | undefined> =>
    (await (await keytar()).getPassword(SERVICE, account)) ?? undefined
  let found = false
  return {
    async available() {
      found ||= await get('probe').then(
        () => true,
        () => false,
      )
      return found
    },
    get,
    set: async (account, secret) => (await keytar()).setPassword(SERVICE, account, secret),
    delete: async (account) => void (await (await keytar()).deletePassword(SERVICE, account)),
  }
}
