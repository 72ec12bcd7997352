import { createReadStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { SavedWatch } from '../../../shared/commands/watches.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Documents } from '../../platform/store.ts'
import type { Call, HandlersOf } from '../call.ts'
import { collectionFile, describeCollection, listCollections, newCollectionFile } from '../files/collections.ts'
import { exportMessages } from '../files/export.ts'
import { writeWhole } from '../files/write-file.ts'
import { parseFilter } from '../filter/parse.ts'
import { localMessages } from '../transfer/sources.ts'
import { checkHandlerUrl } from '../watch/post.ts'
import { parseSchedule } from '../watch/schedule.ts'
import { watch } from '../watch/watch.ts'

const filters = ({ services }: Call): Documents<string> => services.store.documents('filter')
const watches = ({ services }: Call): Documents<SavedWatch> => services.store.documents('watch')

function remove(documents: Documents<unknown>, kind: string, name: string): null {
  if (documents.get(name) === undefined)
    throw new Failure('not-found', `There is no ${kind} named "${name}".`, 'List them to see their names.')
  documents.delete(name)
  return null
}

/** What users keep under a name. */
export const savedHandlers: HandlersOf<'filters' | 'watches' | 'collections'> = {
  'filters.list': (_, call) =>
    filters(call)
      .all()
      .map(([name, where]) => ({ name, where })),

  'filters.save'({ name, where }, call) {
    parseFilter(where)
    filters(call).set(name, where)
    return null
  },

  'filters.delete': ({ name }, call) => remove(filters(call), 'filter', name),

  'watches.list'(_, call) {
    // A connection may have become production since its watch was saved.
    const production = call.services.connections.all().filter(({ environment }) => environment === 'production')
    return watches(call)
      .all()
      .map(([, saved]) => ({
        ...saved,
        startWithApp: saved.startWithApp && !production.some(({ id }) => id === saved.connection),
      }))
  },

  'watches.save'(saved, call) {
    const connection = call.services.connections.find(saved.connection)
    if (saved.cron !== null) parseSchedule(saved.cron)
    if (saved.postTo) checkHandlerUrl(saved.postTo)
    if (connection.kind === 'passing')
      throw new Failure('invalid-input', 'A saved watch needs a saved connection.', 'Add the connection first.')
    if (saved.startWithApp && connection.environment === 'production') {
      throw new Failure(
        'invalid-input',
        'A watch on production cannot start with the app.',
        'Start it by hand each time.',
      )
    }
    watches(call).set(saved.name, { ...saved, connection: connection.id })
    return null
  },

  'watches.delete': ({ name }, call) => remove(watches(call), 'watch', name),
  'watches.preview': ({ cron }) => parseSchedule(cron).next(3),
  'watches.run': (input, call) => watch(call, input),

  'collections.list': (_, { services }) => listCollections(services.home),

  async 'collections.save'({ name, ...source }, call) {
    const file = await newCollectionFile(call.services.home, name)
    await exportMessages({ file, format: 'ndjson' }, async (add) => {
      for await (const batch of localMessages(call, source)) await add(batch)
    })
    return describeCollection(call.services.home, name)
  },

  async 'collections.share'({ name, file }, { services }) {
    const source = collectionFile(services.home, name)
    await writeWhole(file, async (append) => {
      for await (const chunk of createReadStream(source)) await append(chunk)
    })
    return null
  },

  async 'collections.delete'({ name }, { services }) {
    await rm(collectionFile(services.home, name))
    return null
  },
}
