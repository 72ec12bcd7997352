import type { ImportedConnections } from '../../../shared/commands/connections.ts'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { Call } from '../call.ts'
import { readText } from '../files/read-text.ts'
import { AsyncApi } from './asyncapi.ts'
import { addShared, parseTeamFile } from './team-file.ts'

export async function importConnections(call: Call, file: string): Promise<ImportedConnections> {
  const document = await readDocument(file)
  const result: { added: ConnectionView[]; notes: string[]; refused: number } = { added: [], notes: [], refused: 0 }
  if ('queuelensConnections' in document) {
    for (const shared of parseTeamFile(document)) await addShared(call, shared, result)
    return result
  }
  if (!('asyncapi' in document)) {
    throw new Failure(
      'bad-file',
      `${file} holds neither exported connections nor an AsyncAPI document.`,
      'Choose one of those.',
    )
  }

  const { preferences } = call.services
  const asyncApi = new AsyncApi(document)
  for (const { connection, destinations } of asyncApi.servers()) {
    const saved = await addShared(call, connection, result)
    if (saved)
      for (const { name, schema } of destinations) preferences.change(saved.id, name, { schema, starred: true })
  }
  return { ...result, refused: result.refused + asyncApi.refusedServers, notes: [...result.notes, ...asyncApi.notes] }
}

/** YAML, of which JSON is a part. */
async function readDocument(file: string): Promise<Record<string, unknown>> {
  const [text, { parse }] = await Promise.all([readText(file), import('yaml')])
  try {
    return Object(parse(text.replace(/\r\n?/g, '\n'), { merge: true, prettyErrors: true, logLevel: 'error' }))
  } catch (error) {
    // The rest of the error quotes the file, which may hold a secret.
    throw new Failure(
      'bad-file',
      `${file} is neither JSON nor YAML: ${errorText(error).split(':\n')[0]}.`,
      'Correct that line.',
    )
  }
}
