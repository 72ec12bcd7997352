import { getLocation } from 'jsonc-parser'
import { formatPath } from '../../../shared/model/path.ts'

/** The path of the member under a cursor in JSON text, or '' at its top level. */
export function pathAt(json: string, offset: number): string {
  const { path, isAtPropertyKey } = getLocation(json, offset)
  // Between two members the parser reports an empty key.
  return formatPath(isAtPropertyKey && path.at(-1) === '' ? path.slice(0, -1) : path)
}

/** A path as a template spells it. */
export function fromInput(path: string): string {
  return path === '' || path.startsWith('[') ? `input${path}` : `input.${path}`
}
