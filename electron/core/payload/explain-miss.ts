import { closest } from 'fastest-levenshtein'
import type { Path } from '../../../shared/model/path.ts'
import { formatPath } from '../../../shared/model/path.ts'
import { tryParseJson } from '../../support/try-parse-json.ts'
import { select, walk } from './path.ts'
import type { Value } from './value.ts'
import { entriesOf, kindOf, textOf } from './value.ts'

function shown(path: Path): string {
  return `\`${formatPath(['input', ...path])}\``
}

/** Why a template's path leads nowhere, and what to write instead. */
export function explainMiss(input: Value, path: Path): string {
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
