import { createPublicKey, type KeyObject, verify, X509Certificate } from 'node:crypto'
import { isAwsHost, parseArn } from '../../common/aws/arn.ts'
import { stringToSign } from '../../common/aws/sns-signing.ts'
import type { Envelope } from '../envelope.ts'

/** Why a request is turned away, and the HTTP status that says so. */
export class Refusal extends Error {
  readonly status: number

  constructor(status: number, reason: string) {
    super(reason)
    this.status = status
  }
}

const HASHES = new Map([
  ['1', 'sha1'],
  ['2', 'sha256'],
])
const CERTIFICATE_PATH = /\/SimpleNotificationService-[\w-]+\.pem$/
const MAX_KEYS = 32
const DOMAINS = new Map([
  ['aws-cn', 'amazonaws.com.cn'],
  ['aws-eusc', 'amazonaws.eu'],
])

/**
 * The one origin that certificates and confirmation links may come from: SNS's own host in the topic's region.
 * A connection to an emulator trusts that emulator's origin instead, which it already trusts with its requests.
 */
export function trustedOrigin(topicArn: string, endpoint: URL): string {
  if (!isAwsHost(endpoint.hostname)) return endpoint.origin
  const domain = DOMAINS.get(topicArn.split(':')[1] ?? '') ?? 'amazonaws.com'
  return `https://sns.${parseArn(topicArn)?.region}.${domain}`
}

export class Verifier {
  readonly #topicArn: string
  readonly #origin: string
  readonly #download: (url: URL) => Promise<string>
  readonly #pems = new Map<string, Promise<string>>()

  constructor(topicArn: string, origin: string, download: (url: URL) => Promise<string>) {
    this.#topicArn = topicArn
    this.#origin = origin
    this.#download = download
  }

  trusted(text: string | undefined, what: string): URL {
    const url = URL.parse(text ?? '')
    if (url?.origin === this.#origin && !url.username && !url.password) return url
    throw new Refusal(403, `Its ${what} is not on ${this.#origin}, so it was not contacted.`)
  }

  /** Throws a `Refusal` unless SNS signed this envelope for the expected topic. */
  async verify(envelope: Envelope): Promise<void> {
    if (envelope.TopicArn !== this.#topicArn) throw new Refusal(403, 'It is for another topic.')
    const hash = HASHES.get(envelope.SignatureVersion ?? '')
    if (!hash || !envelope.Signature) throw new Refusal(403, 'It has no signature of version 1 or 2.')
    const url = this.trusted(envelope.SigningCertURL, 'certificate')
    if (!CERTIFICATE_PATH.test(url.pathname) || url.search)
      throw new Refusal(403, 'Its certificate URL is not one that SNS uses.')
    const signature = Buffer.from(envelope.Signature, 'base64')
    if (!verify(hash, Buffer.from(stringToSign(envelope)), await this.#key(url), signature)) {
      throw new Refusal(403, 'Its signature does not match: it is forged or was altered.')
    }
  }

  async #key(url: URL): Promise<KeyObject> {
    if (this.#pems.size >= MAX_KEYS) this.#pems.clear()
    const pem = this.#pems.get(url.pathname) ?? this.#download(url)
    this.#pems.set(url.pathname, pem)
    const text = await pem.catch(() => {
      this.#pems.delete(url.pathname)
      // A 5xx, so that SNS tries again.
      throw new Refusal(503, 'Its certificate could not be downloaded.')
    })
    // An emulator may serve a bare key.
    if (text.includes('BEGIN PUBLIC KEY')) return createPublicKey(text)
    const { publicKey, validFromDate, validToDate } = new X509Certificate(text)
    const now = new Date()
    if (now < validFromDate || now > validToDate) throw new Refusal(403, 'Its certificate is not valid at this time.')
    return publicKey
  }
}
