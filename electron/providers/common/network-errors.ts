import { errorText, Failure } from '../../../shared/model/errors.ts'

const DROPPED = ['ECONNRESET', 'EPIPE', 'ECONNABORTED']
const SILENT = ['ETIMEDOUT', 'EHOSTUNREACH', 'ENETUNREACH', 'EADDRNOTAVAIL']

export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : ''
}

/** What a DNS, TCP or TLS error means for the user, or `undefined` for any other error. */
export function networkFailure(error: unknown, where: string): Failure | undefined {
  if (error instanceof Failure) return error
  const code = errorCode(error)
  const text = errorText(error)
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') {
    return new Failure(
      'unreachable',
      `The host name of ${where} cannot be resolved.`,
      'Check its spelling, and your VPN.',
    )
  }
  if (code === 'ECONNREFUSED') {
    return new Failure(
      'unreachable',
      `${where} refused the connection.`,
      'Check the port, and that the broker is running.',
    )
  }
  if (SILENT.includes(code) || text.includes('ETIMEDOUT')) return noAnswer(where)
  if (/wrong version number|packet length too long|before secure TLS/.test(text)) {
    return new Failure('tls', `${where} did not answer in TLS.`, 'Use its TLS port, or the scheme without TLS.')
  }
  if (/alert (certificate required|bad certificate|unknown ca|handshake failure)/.test(text)) {
    return new Failure(
      'tls',
      `${where} refused the TLS handshake.`,
      'Give a client certificate and key that it trusts.',
    )
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return new Failure(
      'tls',
      `The certificate of ${where} is for another host. ${text}`,
      'Connect by a name that it lists.',
    )
  }
  if (/CERT|^ERR_(SSL|TLS)|^UNABLE_TO_/.test(code)) {
    return new Failure(
      'tls',
      `The certificate of ${where} is not trusted: ${text}.`,
      "Give the connection its authority's CA certificate, or renew it if it has expired.",
    )
  }
  return DROPPED.includes(code) ? linkLost(where) : undefined
}

export function noAnswer(where: string): Failure {
  return new Failure(
    'unreachable',
    `${where} did not answer.`,
    'Check the host and port, and any firewall or VPN between.',
  )
}

export function linkLost(where: string): Failure {
  return new Failure(
    'unreachable',
    `The connection to ${where} was lost.`,
    'Check that the broker is running, and try again.',
  )
}
