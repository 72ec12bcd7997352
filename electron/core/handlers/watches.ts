import type { SavedWatch } from '../../../shared/commands/watches.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { Documents } from '../../platform/store.ts'
import type { Call, HandlersOf } from '../call.ts'
import { checkHandlerUrl } from '../watch/post.ts'
import { parseSchedule } from '../watch/schedule.ts'
import { watch } from '../watch/watch.ts'
import { deleteNamed } from './delete-named.ts'

const watches = ({ services }: Call): Documents<SavedWatch> => services.store.documents('watch')

export const watchHandlers: HandlersOf<'watches'> = {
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

  'watches.delete': ({ name }, call) => deleteNamed(watches(call), 'watch', name),
  'watches.preview': ({ cron }) => parseSchedule(cron).next(3),
  'watches.run': (input, call) => watch(call, input),
}
