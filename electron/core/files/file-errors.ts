import { errorText, Failure } from '../../../shared/model/errors.ts'

export function fileFailure(error: unknown, file: string, action: 'read' | 'written'): Failure {
  if (error instanceof Failure) return error
  const { code } = error as NodeJS.ErrnoException
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
    return new Failure('bad-file', `${file} is not UTF-8 text.`, 'Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).')
  }
  return new Failure(
    code === 'ENOENT' ? 'not-found' : 'storage',
    `${file} cannot be ${action}: ${errorText(error)}`,
    'Check the path, its permissions and the free space.',
  )
}
