import type { Documents } from '../../platform/store.ts'
import type { Call, HandlersOf } from '../call.ts'
import { parseFilter } from '../filter/parse.ts'
import { deleteNamed } from './delete-named.ts'

const filters = ({ services }: Call): Documents<string> => services.store.documents('filter')

export const filterHandlers: HandlersOf<'filters'> = {
  'filters.list': (_, call) =>
    filters(call)
      .all()
      .map(([name, where]) => ({ name, where })),

  'filters.save'({ name, where }, call) {
    parseFilter(where)
    filters(call).set(name, where)
    return null
  },

  'filters.delete': ({ name }, call) => deleteNamed(filters(call), 'filter', name),
}
