import { isIP } from 'node:net'
import { createSecureContext } from 'node:tls'
import { Client, type ClientDuplexStream, credentials, Metadata, type ServiceError, status } from '@grpc/grpc-js'
import protobuf from 'protobufjs'
import { type ErrorCode, Failure } from '../../../shared/model/errors.ts'
import { type Address, addressText } from './broker-url.ts'
import { ANSWER_TIMEOUT_MS } from './time.ts'
import type { TlsOptions } from './tls.ts'

export type Headers = Readonly<Record<string, string>>

const CODES = new Map<status, ErrorCode>([
  [status.INVALID_ARGUMENT, 'invalid-input'],
  [status.DEADLINE_EXCEEDED, 'timeout'],
  [status.NOT_FOUND, 'not-found'],
  [status.PERMISSION_DENIED, 'forbidden'],
  [status.RESOURCE_EXHAUSTED, 'throttled'],
  [status.UNAVAILABLE, 'unreachable'],
  [status.UNAUTHENTICATED, 'auth'],
  [status.CANCELLED, 'unreachable'],
])

const HINTS: Partial<Record<ErrorCode, string>> = {
  'invalid-input': 'Correct that, then try again.',
  'not-found': 'Check the name.',
  forbidden: "Check the identity's permissions.",
  throttled: 'Wait, then try again, or check the quota.',
  unreachable: 'Check the endpoint, and any firewall or proxy between.',
  auth: 'Check the credentials, and renew an access token that has expired.',
  tls: "Check the endpoint's scheme, and give the connection its authority's CA certificate.",
}

function metadataOf(headers: Headers): Metadata {
  const metadata = new Metadata()
  try {
    for (const [name, value] of Object.entries(headers)) metadata.set(name, value)
  } catch {
    // The library's own error repeats the value.
    throw new Failure('auth', 'The credentials hold a character that cannot be sent.', 'Enter them again, on one line.')
  }
  return metadata
}

/** The services of one `.proto` text at one address. A method is named `Service.Method`. */
export class GrpcApi {
  readonly #root: protobuf.Root
  readonly #client: Client
  readonly #where: string

  constructor(proto: string, address: Address, tls: TlsOptions) {
    this.#root = protobuf.parse(proto).root.resolveAll() as protobuf.Root
    this.#where = addressText(address)
    const security = address.secure
      ? credentials.createFromSecureContext(createSecureContext(tls), { rejectUnauthorized: tls.rejectUnauthorized })
      : credentials.createInsecure()
    this.#client = new Client(this.#where, security, {
      'grpc.max_receive_message_length': -1,
      'grpc.use_local_subchannel_pool': 1,
      'grpc.service_config_disable_resolution': 1,
      'grpc.enable_retries': 0,
      'grpc.max_reconnect_backoff_ms': 2_000,
      // The environment's proxy is for the vendor's hosts, not for an emulator.
      'grpc.enable_http_proxy': Number(address.host !== 'localhost' && !isIP(address.host)),
    })
  }

  call<Response>(method: string, request: object, headers: Headers, signal?: AbortSignal): Promise<Response> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      const options = { deadline: Date.now() + ANSWER_TIMEOUT_MS }
      const cancel = (): void => call.cancel()
      const done = (error: ServiceError | null, response?: Response): void => {
        signal?.removeEventListener('abort', cancel)
        if (error) reject(signal?.aborted ? signal.reason : this.failure(error))
        else resolve(response as Response)
      }
      const call = this.#client.makeUnaryRequest(
        ...this.#codec<Response>(method),
        request,
        metadataOf(headers),
        options,
        done,
      )
      signal?.addEventListener('abort', cancel)
    })
  }

  stream<Response>(method: string, headers: Headers): ClientDuplexStream<object, Response> {
    return this.#client.makeBidiStreamRequest(...this.#codec<Response>(method), metadataOf(headers))
  }

  failure({ code, details }: ServiceError): Failure {
    const isTls = code === status.UNAVAILABLE && /certificate|SSL|TLS/.test(details)
    const isDropped = code === status.INTERNAL && /RST_STREAM/.test(details)
    const kind = isTls ? 'tls' : isDropped ? 'unreachable' : (CODES.get(code) ?? 'broker')
    return new Failure(kind, `${this.#where} gave ${status[code]}: ${details}`, HINTS[kind] ?? 'Try again.')
  }

  close(): void {
    this.#client.close()
  }

  #codec<Response>(name: string): [string, (request: object) => Buffer, (bytes: Buffer) => Response] {
    const [serviceName = '', methodName = ''] = name.split('.')
    const service = this.#root.lookupService(serviceName)
    const { resolvedRequestType: input, resolvedResponseType: output } = service.methods[methodName] ?? {}
    if (!input || !output) throw new Error(`${name} is not declared.`)
    return [
      `/${service.fullName.slice(1)}/${methodName}`,
      (request) => Buffer.from(input.encode(input.fromObject(request)).finish()),
      (bytes) => output.toObject(output.decode(bytes), { longs: Number, defaults: true }) as Response,
    ]
  }
}
