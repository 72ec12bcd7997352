import { closest } from 'fastest-levenshtein'
import type { Rendered } from '../../../shared/model/capture.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { EVERY, formatPath, type Path } from '../../../shared/model/path.ts'
import type { Inspected } from './inspected.ts'
import { tryParseJson } from './json-text.ts'
import { parsePath, select, textAt, walk } from './path.ts'
import { INPUT_MEMBERS, triggerInput } from './trigger-input.ts'
import { entriesOf, kindOf, textOf, type Value } from './value.ts'

type Part = string | { readonly expression: string; readonly path: Path }

export interface Template {
  readonly expressions: number
  render(input: Value): Rendered
  /** Renders the trigger input, working out no more of it than the template reads. */
  renderInput(message: Inspected): Rendered
}

export function compileTemplate(source: string): Template {
  const parts = source.split(/\{\{([^{}]*)\}\}/).map((piece, index) => (index % 2 ? parseExpression(piece) : piece))
  const paths = parts.flatMap((part) => (typeof part === 'string' ? [] : [part.path]))
  const members = INPUT_MEMBERS.filter((name) => paths.some(([root = name]) => root === name || root === EVERY))

  /** A miss is explained from the `whole`, which may be more than was needed to find it. */
  function render(input: Value, whole: { readonly input: Value }): Rendered {
    const misses: Rendered['misses'][number][] = []
    let text = ''
    for (const part of parts) {
      if (typeof part === 'string') {
        text += part
        continue
      }
      const found = textAt(input, part.path)
      if (found === undefined)
        misses.push({ expression: part.expression, explanation: explainMiss(whole.input, part.path) })
      text += found ?? ''
    }
    return { text, misses }
  }
  return {
    expressions: paths.length,
    render: (input) => render(input, { input }),
    renderInput: (message) => render(triggerInput(message, members), message),
  }
}

function parseExpression(piece: string): Part {
  const expression = piece.trim()
  if (!/^input(?:$|[.[])/.test(expression)) {
    throw new Failure(
      'invalid-input',
      `{{${expression}}} does not start with "input".`,
      'Write a path such as {{input.json.email}}, or {{input}} for all of it.',
    )
  }
  return { expression, path: parsePath(expression) }
}

function shown(path: Path): string {
  return `\`${formatPath(['input', ...path])}\``
}

function explainMiss(input: Value, path: Path): string {
  let depth = path.length - 1
  while (select(input, path.slice(0, depth)) === undefined) depth--
  const reached = path.slice(0, depth)
  const rest = path.slice(depth)
  const value = select(input, reached) as Value
  const kind = kindOf(value)

  if (kind === 'string') {
    const name = `\`${formatPath(reached)}\``
    if (formatPath(reached) === 'body' && select(input, ['json']) !== undefined) {
      return `${name} is a string that holds JSON; use ${shown(['json', ...rest])}.`
    }
    return typeof tryParseJson(textOf(value)) === 'object'
      ? `${name} is a string that holds JSON; a handler must parse it before it can read \`${formatPath(rest)}\`.`
      : `${name} is a string, so nothing lies beneath it.`
  }
  if (depth === 0 && rest[0] === 'json') {
    return select(input, ['layers'])
      ? 'The body does not hold JSON; use `input.body`.'
      : '`json` is derived by Queuelens and is not in this shape; a handler must parse the body itself.'
  }
  if (kind === 'array') return `${shown(reached)} is a list of ${entriesOf(value).length}; count from [0].`
  if (kind !== 'object') return `${shown(reached)} is ${textOf(value)}, so nothing lies beneath it.`
  return `${shown(reached)} has no \`${formatPath(rest.slice(0, 1))}\`. The nearest path is ${shown(nearest(input, reached, path))}.`
}

/** The same name somewhere else is the likeliest slip; after that, a misspelling. */
function nearest(input: Value, reached: Path, wanted: Path): Path {
  const fold = (path: Path): string => String(path.at(-1)).toLowerCase().replace(/[_-]/g, '')
  const moved = [...walk(input, 2_000)].find(([path]) => fold(path) === fold(wanted))
  if (moved) return moved[0]
  const names = entriesOf(select(input, reached) as Value).map(([key]) => String(key))
  return names.length ? [...reached, closest(String(wanted[reached.length]), names)] : reached
}
