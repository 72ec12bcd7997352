import { z } from 'zod'
import type { FieldMeta } from './manifest.ts'

// The building blocks of a connection schema. Every field but a broker's URL is optional.

export function textField(meta: FieldMeta) {
  return z
    .string()
    .optional()
    .meta({ ...meta })
}

export function integerField(min: number, max: number, meta: FieldMeta) {
  return z
    .number()
    .int()
    .min(min)
    .max(max)
    .optional()
    .meta({ ...meta })
}

export function flagField(meta: FieldMeta) {
  return z
    .boolean()
    .optional()
    .meta({ ...meta })
}

function urlWith(schemes: readonly string[]) {
  const expected = schemes.map((scheme) => `${scheme}://`).join(' or ')
  return z.string().refine((text) => {
    const url = URL.parse(text)
    return url !== null && url.hostname !== '' && schemes.includes(url.protocol.slice(0, -1))
  }, `Expected a URL that begins with ${expected}, with any special character in its password percent-encoded`)
}

export function httpUrlField(meta: FieldMeta) {
  return urlWith(['http', 'https'])
    .optional()
    .meta({ input: 'url', endpoint: true, ...meta })
}

/** A broker's URL, and a login that wins over the one inside it. */
export function brokerUrlFields(schemes: readonly string[], placeholder: string) {
  const url: FieldMeta = {
    label: 'URL',
    help: 'May hold the user and password, percent-encoded.',
    placeholder,
    input: 'url',
    endpoint: true,
  }
  return {
    url: urlWith(schemes).meta({ ...url }),
    username: textField({ label: 'User', help: 'Wins over the user in the URL.' }),
    password: textField({ label: 'Password', help: 'Typed as it is. Wins over the one in the URL.', secret: true }),
  }
}

export const tlsFields = {
  caFile: textField({
    label: 'CA certificate',
    help: 'A PEM file, for a broker whose certificate comes from a private authority.',
    input: 'file',
    advanced: true,
  }),
  certFile: textField({ label: 'Client certificate', help: 'A PEM file.', input: 'file', advanced: true }),
  keyFile: textField({ label: 'Client key', help: 'A PEM file.', input: 'file', advanced: true }),
  keyPassphrase: textField({ label: 'Client key passphrase', secret: true, advanced: true }),
  skipTlsVerification: flagField({
    label: 'Skip TLS verification',
    help: 'For this connection only. Anyone on the network path could then read its secrets.',
    endpoint: true,
    advanced: true,
  }),
}

export type TlsSettings = z.infer<z.ZodObject<typeof tlsFields>>
export type BrokerUrlSettings = z.infer<z.ZodObject<ReturnType<typeof brokerUrlFields>>>
