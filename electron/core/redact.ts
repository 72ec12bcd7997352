import { MASK } from '../../shared/model/connection.ts'

const SECRET_PARAMETER = /key|token|secret|pass|pwd|sig|auth|credential|jwt|ticket|^code$/i
/** Shorter ones would blank out ordinary words, and so give themselves away. */
const SHORTEST_SECRET = 6

interface SplitUrl {
  readonly masked: string
  readonly secrets: readonly string[]
}

/** Masks the password, a lone token before the `@`, and query values that look like credentials. */
export function splitUrl(url: string): SplitUrl {
  const secrets: string[] = []
  const hide = (secret: string): string => {
    secrets.push(secret, new URLSearchParams(`value=${secret}`).get('value') as string)
    return secret && MASK
  }
  const parsed = URL.parse(url)
  // A password pasted without percent-encoding can hold any character, so then all up to the last @ is hidden.
  const isTangled =
    !parsed || parsed.hash.includes('@') || (parsed.pathname.includes('@') && /^[^/]*\/\/[^/]*:/.test(url))
  const userInfo = isTangled
    ? /^((?:[\w+.-]+:\/\/)?)(?:([^:@]*):)?(.*)@/s
    : /^([\w+.-]+:\/\/)(?:([^:/?#]*):)?([^/?#]*)@/s
  const masked = url
    .replace(userInfo, (_, scheme, user, secret) => `${scheme}${user === undefined ? '' : `${user}:`}${hide(secret)}@`)
    .replace(/([?&;])([^=&;?]+)=([^&]*)/g, (whole, lead, name, value) =>
      SECRET_PARAMETER.test(name) || /@|%40/.test(value) ? `${lead}${name}=${hide(value)}` : whole,
    )
  return { masked, secrets }
}

/** The last line of defence: takes every secret this process has seen out of text that is about to leave the core. */
export class Redactor {
  readonly #secrets = new Set<string>()

  learn(secret: string): void {
    if (secret.length >= SHORTEST_SECRET) this.#secrets.add(secret).add(encodeURIComponent(secret.toWellFormed()))
  }

  text(text: string): string {
    let clean = text.replace(/\b[a-z][\w+.-]{0,20}:\/\/\S+/gi, (url) => splitUrl(url).masked)
    for (const secret of this.#secrets) clean = clean.replaceAll(secret, MASK)
    return clean
  }

  /** Cleans every string within a value that holds no message content. */
  value<T>(value: T): T {
    return JSON.parse(JSON.stringify(value), (_, member) => (typeof member === 'string' ? this.text(member) : member))
  }
}
