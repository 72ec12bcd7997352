import { createReadStream } from 'node:fs'
import { rm } from 'node:fs/promises'
import type { HandlersOf } from '../call.ts'
import { collectionFile, describeCollection, listCollections, newCollectionFile } from '../files/collections.ts'
import { exportMessages } from '../files/export.ts'
import { writeWhole } from '../files/write-file.ts'
import { chosenLocally } from '../transfer/sources.ts'

export const collectionHandlers: HandlersOf<'collections'> = {
  'collections.list': (_, { services }) => listCollections(services.home),

  async 'collections.save'({ name, ...source }, call) {
    const file = await newCollectionFile(call.services.home, name)
    await exportMessages({ file, format: 'ndjson' }, async (add) => {
      for await (const batch of chosenLocally(call, source)) await add(batch)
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
