import { generateKeyPair, type KeyPairKeyObjectResult, randomUUID, sign } from 'node:crypto'
import { promisify } from 'node:util'
import { stringToSign } from '../providers/common/aws/sns-signing.ts'

/** Signs as SNS does, with a key that lasts for one run. */
export class Signer {
  /** New on every run, so that a key remembered from an earlier one is never used. */
  readonly keyPath = `/SimpleNotificationService-${randomUUID()}.pem`
  #keys: Promise<KeyPairKeyObjectResult> | undefined

  async publicKey(): Promise<string> {
    return (await this.#keyPair()).publicKey.export({ type: 'spki', format: 'pem' }).toString()
  }

  async envelope(origin: string, fields: Readonly<Record<string, unknown>>): Promise<string> {
    const { privateKey } = await this.#keyPair()
    const stamped = { ...fields, Timestamp: new Date().toISOString() }
    const Signature = sign('sha256', Buffer.from(stringToSign(stamped)), privateKey).toString('base64')
    return JSON.stringify({ ...stamped, SignatureVersion: '2', Signature, SigningCertURL: origin + this.keyPath })
  }

  #keyPair(): Promise<KeyPairKeyObjectResult> {
    this.#keys ??= promisify(generateKeyPair)('rsa', { modulusLength: 2048 })
    return this.#keys
  }
}
