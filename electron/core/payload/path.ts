import { Failure } from '../../../shared/model/errors.ts'
import { EVERY, type Path, type Step } from '../../../shared/model/path.ts'
import { entriesOf, kindOf, textOf, type Value, type ValueObject } from './value.ts'

const NAME = String.raw`[\p{L}\p{N}_$@-]+`
const BRACKET = String.raw`\[(?:\d+|\*|"(?:[^"\\]|\\.)*"|'[^']*')\]`
export const PATH_PATTERN = String.raw`${NAME}(?:\.${NAME}|${BRACKET})*`

const WHOLE_PATH = new RegExp(String.raw`^(?:${NAME}|${BRACKET})(?:\.${NAME}|${BRACKET})*$`, 'u')
const STEP = new RegExp(`${BRACKET}|${NAME}`, 'gu')

/** Reads `json.items[0]["a b"]`, with or without `input.` in front. */
export function parsePath(text: string): Path {
  const trimmed = text.trim()
  if (!WHOLE_PATH.test(trimmed)) {
    throw new Failure('invalid-input', `"${text}" is not a path.`, 'Write it like json.items[0].sku or headers["a b"].')
  }
  const steps = (trimmed.match(STEP) ?? []).map(parseStep)
  return steps[0] === 'input' ? steps.slice(1) : steps
}

function parseStep(step: string): Step {
  if (!step.startsWith('[')) return step
  const inner = step.slice(1, -1)
  if (inner === '*') return EVERY
  return /^\d/.test(inner) ? Number(inner) : unquote(inner)
}

/** A backslash that is no JSON escape stands for itself, as in a Windows path. */
export function unquote(quoted: string): string {
  const inner = quoted.slice(1, -1)
  if (quoted.startsWith("'")) return inner
  return inner.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g, (sequence) => JSON.parse(`"${sequence}"`))
}

/** Every value at the path: several for `[*]` or a repeated key. */
export function selectAll(root: Value, path: Path): Value[] {
  let values = [root]
  for (const step of path) {
    values =
      values.length === 1 ? childrenAt(values[0] as Value, step) : values.flatMap((value) => childrenAt(value, step))
  }
  return values
}

function childrenAt(value: Value, step: Step): Value[] {
  // Most steps name a member of one of our own objects, and every printed message takes them.
  if (typeof step === 'string' && value?.constructor === Object) {
    const child = Object.hasOwn(value as object, step) ? (value as ValueObject)[step] : undefined
    return child === undefined ? [] : [child]
  }
  return entriesOf(value)
    .filter(([key]) => step === EVERY || String(key) === String(step))
    .map(([, child]) => child)
}

/** The value that a handler would find: the last of a repeated key, or a list for `[*]`. */
export function select(root: Value, path: Path): Value | undefined {
  const values = selectAll(root, path)
  return path.includes(EVERY) && values.length ? values : values.at(-1)
}

export function textAt(root: Value, path: Path): string | undefined {
  const value = select(root, path)
  return value === undefined ? undefined : textOf(value)
}

/** Breadth first, so a limit drops the deepest paths rather than the last members. */
export function* walk(root: Value, limit: number): Generator<[Path, Value]> {
  const queue: [Path, Value][] = [[[], root]]
  for (const [path, value] of queue) {
    if (path.length) yield [path, value]
    if (kindOf(value) !== 'object' && kindOf(value) !== 'array') continue
    for (const [key, child] of entriesOf(value)) if (queue.length <= limit) queue.push([[...path, key], child])
  }
}
