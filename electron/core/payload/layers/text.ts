import type { Content, Layer } from './layer.ts'

/** The two text layers are only candidates: they count when something recognisable lies beneath. */
export function peelBase64({ text }: Content): Layer | undefined {
  if (text === undefined || text.length < 4 || /[^\w+/=\r\n-]/.test(text)) return undefined
  const digits = text.replace(/[\r\n]/g, '')
  const inner = Buffer.from(digits, 'base64')
  const encoding = (['base64', 'base64url'] as const).find((candidate) => inner.toString(candidate) === digits)
  if (!encoding) return undefined
  return {
    name: 'base64',
    inner,
    step: 'Decode it from base64.',
    wrapper: () => (edited) => Buffer.from(edited.toString(encoding)),
  }
}

export function peelJsonString({ parsed }: Content): Layer | undefined {
  if (typeof parsed !== 'string' || !parsed.isWellFormed()) return undefined
  return {
    name: 'json-string',
    inner: Buffer.from(parsed),
    step: 'Parse it as JSON, which gives a string.',
    wrapper: () => (edited) => Buffer.from(JSON.stringify(edited.toString())),
  }
}
