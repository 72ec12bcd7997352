import { Failure } from '../../../shared/model/errors.ts'
import type { Documents } from '../../platform/store.ts'

export function deleteNamed(documents: Documents<unknown>, kind: string, name: string): null {
  if (documents.get(name) === undefined) {
    throw new Failure('not-found', `There is no ${kind} named "${name}".`, 'List them to see their names.')
  }
  documents.delete(name)
  return null
}
