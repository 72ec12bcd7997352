import { onTestFinished } from 'vitest'
import { tempFolder } from './temp-folder.ts'

/** A folder that lasts for one test. Apart from `tempFolder`, whose other users cannot load Vitest. */
export function testFolder() {
  const { path, remove } = tempFolder()
  onTestFinished(remove)
  return path
}
