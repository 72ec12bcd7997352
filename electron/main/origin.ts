import { join, sep } from 'node:path'

export const SCHEME = 'app'
const HOST = 'queuelens'
export const PAGE_URL = `${SCHEME}://${HOST}/index.html`

export function isOwnUrl(address: string): boolean {
  const url = URL.parse(address)
  return url?.protocol === `${SCHEME}:` && url.host === HOST
}

/** The file that an address names, provided that it lies inside `folder`. Asset names need no percent-decoding. */
export function assetPath(folder: string, address: string): string | undefined {
  if (!isOwnUrl(address)) return undefined
  const path = join(folder, new URL(address).pathname)
  return path.startsWith(folder + sep) ? path : undefined
}
