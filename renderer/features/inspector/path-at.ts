import { getLocation } from 'jsonc-parser'

/** The path of the member under a cursor in JSON text, spelled so that it works in JavaScript too; '' at the top. */
export function pathAt(json: string, offset: number): string {
  const { path, isAtPropertyKey } = getLocation(json, offset)
  // Between two members the parser reports an empty key.
  const steps = isAtPropertyKey && path.at(-1) === '' ? path.slice(0, -1) : path
  return steps
    .map((step) => (/^[A-Za-z_$][\w$]*$/.test(String(step)) ? `.${step}` : `[${JSON.stringify(step)}]`))
    .join('')
    .replace(/^\./, '')
}
