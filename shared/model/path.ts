export const EVERY = Symbol('every item')
export type Step = string | number | typeof EVERY
export type Path = readonly Step[]

/** Spelled so that it works in a filter, in a template and in JavaScript. */
export function formatPath(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step !== 'string') return `[${step === EVERY ? '*' : step}]`
      return /^[A-Za-z_$][\w$]*$/.test(step) ? `${index ? '.' : ''}${step}` : `[${JSON.stringify(step)}]`
    })
    .join('')
}
