import { createRequire } from 'node:module'
import type { ErrorObject, ValidateFunction } from 'ajv'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import { formatPath, type Path } from '../../../shared/model/path.ts'
import type { Decoded } from './decode.ts'

// Required on first use: most runs validate nothing.
const require = createRequire(import.meta.url)

export interface Violation {
  /** Within the decoded content. */
  readonly path: Path
  /** From the trigger input's root, such as `json.attendee.email`. */
  readonly shownPath: string
  readonly message: string
}

export type Validator = (decoded: Decoded) => Violation[]

export function compileSchema(text: string): Validator {
  const validate = compile(text)
  return ({ json }) => {
    if (!json) return [{ path: [], shownPath: 'body', message: 'is not JSON' }]
    return validate(JSON.parse(json.document)) ? [] : (validate.errors ?? []).slice(0, 100).map(toViolation)
  }
}

function compile(text: string): ValidateFunction {
  try {
    const { $schema: dialect = '', ...schema } = JSON.parse(text.trim())
    const draft = /(2019|2020)-\d\d/.exec(dialect)?.[1]
    const Ajv: typeof import('ajv').default = require(draft ? `ajv/dist/${draft}` : 'ajv').default
    const ajv = new Ajv({ allErrors: true, strict: false, logger: false })
    require('ajv-formats').default(ajv)
    return ajv.compile(schema)
  } catch (error) {
    throw new Failure(
      'invalid-input',
      `The JSON Schema cannot be used: ${errorText(error)}`,
      'Give one self-contained JSON Schema, draft 7, 2019-09 or 2020-12.',
    )
  }
}

function toViolation({ instancePath, params, message = 'is not valid' }: ErrorObject): Violation {
  const path: (string | number)[] = instancePath
    .split('/')
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~')))
  const member = params.missingProperty ?? params.additionalProperty
  if (member !== undefined) path.push(member)
  const wording = params.missingProperty
    ? 'is missing'
    : params.additionalProperty
      ? 'is not allowed'
      : (allowedWording(params) ?? message)
  return { path, shownPath: formatPath(['json', ...path]), message: wording }
}

function allowedWording(params: ErrorObject['params']): string | undefined {
  const allowed: unknown[] | undefined = 'allowedValue' in params ? [params.allowedValue] : params.allowedValues
  return allowed && `must be ${allowed.map((value) => JSON.stringify(value)).join(' or ')}`
}
