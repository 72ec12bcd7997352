import type { Rendered } from '../../../shared/model/capture.ts'
import { Failure } from '../../../shared/model/errors.ts'
import { EVERY, type Path } from '../../../shared/model/path.ts'
import { explainMiss } from './explain-miss.ts'
import type { Inspected } from './inspected.ts'
import { parsePath, textAt } from './path.ts'
import { INPUT_MEMBERS, triggerInput } from './trigger-input.ts'
import type { Value } from './value.ts'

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
