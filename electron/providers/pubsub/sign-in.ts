import { readFile } from 'node:fs/promises'
import { type AuthClient, GoogleAuth, JWT } from 'google-auth-library'
import { Failure } from '../../../shared/model/errors.ts'
import type { Headers } from '../common/grpc.ts'

const AUDIENCE = 'https://pubsub.googleapis.com/'
const SCOPE = 'https://www.googleapis.com/auth/pubsub'
const BAD_KEY = new Failure('auth', "The key file is not a service account's JSON key.", 'Check its path.')
const NO_DEFAULT = new Failure(
  'auth',
  'No working Google credentials were found.',
  'Run "gcloud auth application-default login", or give the connection a key file.',
)

/** It signs its own tokens, with no request to Google. */
async function serviceAccount(keyFile: string): Promise<AuthClient> {
  const client = new JWT({ scopes: SCOPE })
  client.fromJSON(JSON.parse(await readFile(keyFile, 'utf8')))
  client.useJWTAccessWithScope = true
  return client
}

/** Gives the headers that sign a request. The library's errors can quote a key, so none is passed on. */
export function googleSignIn(keyFile: string | undefined, projectId: string): () => Promise<Headers> {
  let client: AuthClient | undefined
  return async () => {
    try {
      client ??= await (keyFile ? serviceAccount(keyFile) : new GoogleAuth({ projectId, scopes: SCOPE }).getClient())
      return Object.fromEntries(await client.getRequestHeaders(AUDIENCE))
    } catch {
      client = undefined
      throw keyFile ? BAD_KEY : NO_DEFAULT
    }
  }
}
