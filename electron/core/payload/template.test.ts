import { expect, test } from 'vitest'
import { buildMessageView } from '../captures/message-view.ts'
import { inferSchema } from './infer-schema.ts'
import { Inspected } from './inspected.ts'
import { compileSchema } from './schema.ts'
import { compileTemplate } from './template.ts'

const inspect = (body) =>
  new Inspected(
    { body: Buffer.from(body), headers: [], properties: [], native: {} },
    { provider: 'test', destination: 'q' },
  )
const registration = inspect('{"id":9007199254740993,"attendee":{"email":"a@example.com"},"tags":["x"],"a b":1.50}')
const render = (template, input = registration.input) => compileTemplate(template).render(input)

test('paths render as text, and numbers keep their spelling', () => {
  expect(render('{{ input.json.attendee.email }} {{input.json.id}} {{input.json["a b"]}} {{input.json.tags}}')).toEqual(
    {
      text: 'a@example.com 9007199254740993 1.50 ["x"]',
      misses: [],
    },
  )
})

test.each([
  ['input.body.attendee.email', '`body` is a string that holds JSON; use `input.json.attendee.email`.'],
  ['input.json.email', 'nearest path is `input.json.attendee.email`'],
  ['input.json.atendee.mail', 'nearest path is `input.json.attendee`'],
  ['input.json.tags[3]', 'a list of 1'],
  ['input.constructor', 'has no `constructor`'],
])('a miss of %s is explained', (path, explanation) => {
  expect(render(`{{${path}}}`)).toEqual({
    text: '',
    misses: [{ expression: path, explanation: expect.stringContaining(explanation) }],
  })
})

test('in another trigger’s shape, our derived members are explained as absent', () => {
  const event = { Records: [{ body: '{"a":1}' }] }
  expect(render('{{input.json.a}}', event).misses[0].explanation).toContain('derived by Queuelens')
  expect(render('{{input.Records[0].body.a}}', event).misses[0].explanation).toContain('must parse it')
})

test('a template is never code', () => {
  expect(() => compileTemplate('{{input.json.id + 1}}')).toThrow('is not a path')
  expect(() => compileTemplate('{{process.env}}')).toThrow('does not start with "input"')
})

test('an inferred schema accepts its samples, and a failure is located in the formatted body', () => {
  const samples = [
    { n: 1, who: { email: 'a' }, extra: null },
    { n: 1.5, who: { email: 'b' } },
  ]
  const validate = compileSchema(JSON.stringify(inferSchema(samples)))
  expect(samples.flatMap((sample) => validate(inspect(JSON.stringify(sample)).decoded))).toEqual([])

  const { violations, body } = buildMessageView(inspect('{"n":"seven","who":{}}'), validate, undefined)
  expect(
    violations.map(({ path, message, offset, length }) => [
      path,
      message,
      body.formatted.slice(offset, offset + length),
    ]),
  ).toEqual([
    ['json.n', 'must be number', '"seven"'],
    ['json.who.email', 'is missing', '{'],
  ])
})
