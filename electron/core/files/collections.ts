import { createReadStream, existsSync } from 'node:fs'
import { mkdir, readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import querystring from 'node:querystring'
import type { CollectionView } from '../../../shared/commands/transfers.ts'
import { Failure } from '../../../shared/model/errors.ts'

const SUFFIX = '.ndjson'

/** A collection is an export file. Its name is escaped, so that it cannot lead out of the folder. */
function pathOf(home: string, name: string): string {
  return join(home, 'collections', encodeURIComponent(name.toWellFormed()).replaceAll('*', '%2A') + SUFFIX)
}

export async function newCollectionFile(home: string, name: string): Promise<string> {
  await mkdir(join(home, 'collections'), { recursive: true, mode: 0o700 })
  const file = pathOf(home, name)
  if (!existsSync(file)) return file
  throw new Failure(
    'invalid-input',
    `There is already a collection named "${name}".`,
    'Choose another name, or delete it first.',
  )
}

export function collectionFile(home: string, name: string): string {
  const file = pathOf(home, name)
  if (existsSync(file)) return file
  throw new Failure('not-found', `There is no collection named "${name}".`, 'List the collections to see their names.')
}

export async function describeCollection(home: string, name: string): Promise<CollectionView> {
  const file = collectionFile(home, name)
  let count = 0
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    for (let at = chunk.indexOf('\n'); at >= 0; at = chunk.indexOf('\n', at + 1)) count++
  }
  return { name, count, savedAt: Math.round((await stat(file)).mtimeMs) }
}

export async function listCollections(home: string): Promise<CollectionView[]> {
  const folder = join(home, 'collections')
  const files = existsSync(folder) ? await readdir(folder) : []
  const names = files
    .filter((file) => file.endsWith(SUFFIX))
    .map((file) => querystring.unescape(file.slice(0, -SUFFIX.length)))
  return Promise.all(
    names.filter((name) => existsSync(pathOf(home, name))).map((name) => describeCollection(home, name)),
  )
}
