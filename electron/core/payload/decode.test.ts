import zlib from 'node:zlib'
import { encode as toMsgpack } from '@msgpack/msgpack'
import avro from 'avsc'
import { encode as toCbor } from 'cbor-x'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { buildMessageView } from '../captures/message-view.ts'
import { decode, layerNames, rewrapper } from './decode.ts'
import { compileEdit } from './edit.ts'
import { Inspected } from './inspected.ts'
import { compactJson, indentJson } from './json-text.ts'
import { compileDecoder } from './layers/binary-formats.ts'
import { publishedMessage } from './layers/envelopes.ts'
import { writeJson } from './value.ts'

const lens = { provider: 'test', destination: 'q' }
const message = (body, properties = {}) => ({
  body: body === null ? null : Buffer.from(body),
  headers: [],
  properties: Object.entries(properties).map(([name, value]) => ({ name, type: 'string', value })),
  native: {},
})
const inspect = (body, properties, format) => new Inspected(message(body, properties), { ...lens, format })
const view = (body, properties) => buildMessageView(inspect(body, properties), undefined, undefined)
const edit = (inspected, ...set) =>
  compileEdit({ set: set.map(([path, value]) => ({ path, value })) })(inspected, 7).message
const envelope = (inner) =>
  JSON.stringify({
    Type: 'Notification',
    MessageId: 'm-1',
    TopicArn: 'arn:t',
    Message: inner,
    MessageAttributes: { tier: { Type: 'String', Value: 'gold' } },
  })

describe('what is shown is what was sent', () => {
  test.each([
    '{"orderId":9007199254740993,"ledger":-8123456789012345679,"serial":123456789012345678901234}',
    '{"temp":21.0,"price":19.90,"rate":0.12345678901234567891,"n":1E3,"z":-0.0}',
    '{"state":"open","10":"x","2":"y","state":"shut"}',
    '{"escaped":"\\u00fc\\/ {a: [1, 2]}"}',
  ])('%s keeps its spelling', (body) => {
    expect(writeJson(inspect(body).input)).toContain(`"json":${body}`)
    expect(compactJson(view(body).body.formatted)).toBe(body)
    expect(compactJson(view(body).input)).toContain(body)
  })

  test('a repeated key is flagged', () => {
    expect(view('{"a":{"state":"open","state":"shut"}}').body.notices).toEqual([
      expect.stringContaining('"state" is repeated'),
    ])
  })

  test('formatting agrees with JSON.stringify, and changes only whitespace', async () => {
    await fc.assert(
      fc.property(fc.jsonValue(), (value) => {
        expect(indentJson(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2))
        expect(compactJson(JSON.stringify(value, null, '\t'))).toBe(JSON.stringify(value))
      }),
      { seed: 1, numRuns: 300 },
    )
  })

  test('the trigger input gives back any bytes', async () => {
    await fc.assert(
      fc.property(fc.oneof(fc.uint8Array(), fc.string({ unit: 'grapheme' }), fc.json()), (body) => {
        const line = writeJson(inspect(body).input)
        const input = JSON.parse(line)
        expect(line).not.toContain('\n')
        expect(Buffer.from(input.body, input.bodyEncoding)).toEqual(Buffer.from(body))
      }),
      { seed: 2, numRuns: 500 },
    )
  })

  test('a BOM stays in the body, and the JSON behind it is still found', () => {
    expect(JSON.parse(writeJson(inspect('\uFEFF{"a":1}').input))).toMatchObject({
      body: '\uFEFF{"a":1}',
      json: { a: 1 },
    })
    expect(edit(inspect('\uFEFF{"a":1}'), ['json.a', '2']).body.toString()).toBe('\uFEFF{"a":2}')
    expect(edit(inspect(`\uFEFF${envelope('{"a":1}')}`), ['json.a', '2']).body.toString()).toBe(
      `\uFEFF${envelope('{"a":2}')}`,
    )
  })

  test('no body, an empty one, null and "" are four different things', () => {
    const shown = [null, '', 'null', '""'].map((body) => [view(body).body.kind, view(body).body.raw])
    expect(shown).toEqual([
      ['none', ''],
      ['empty', ''],
      ['json', 'null'],
      ['json', '""'],
    ])
  })

  test('repeated headers become a list, and exact numbers stay exact', () => {
    const headers = [
      { name: 'hop', type: 'string', value: 'gateway' },
      { name: 'big', type: 'int64', value: '9007199254740993' },
      { name: 'hop', type: 'string', value: 'billing' },
      { name: '__proto__', type: 'double', value: 'NaN' },
    ]
    expect(writeJson(new Inspected({ ...message('x'), headers }, lens).input)).toContain(
      '"headers":{"hop":["gateway","billing"],"big":9007199254740993,"__proto__":"NaN"}',
    )
  })

  test('XML is indented, and broken XML is still shown', () => {
    expect(view('<a><b x="1">t</b></a>').body.formatted).toBe('<a>\n  <b x="1">t</b>\n</a>')
    expect(view("<a><b x='1'></c></a>").body.formatted.replaceAll('\n', '')).toBe("<a><b x='1'></c></a>")
  })
})

describe('layers', () => {
  const order = '{"order":41}'
  const gzipped = 'H4sIAAAAAAACA6tWyi9KSS1SsjIxrAUAOiOdKgwAAAA='

  test.each([
    [['gzip'], Buffer.from(gzipped, 'base64')],
    [['base64', 'gzip'], gzipped],
    [['zstd'], zlib.zstdCompressSync(order)],
    [['deflate'], zlib.deflateSync(order)],
    [['json-string'], JSON.stringify(order)],
    [['sns', 'base64', 'gzip'], envelope(gzipped)],
    [['eventbridge'], `{"detail-type":"t", "source":"s","detail":${order}}`],
    [['cloudevents', 'base64'], `{"specversion":"1.0","type":"t","source":"s","data_base64":"${btoa(order)}"}`],
  ])('%j are peeled, named and put back', (layers, body) => {
    const decoded = decode(message(body))
    expect([layerNames(decoded), decoded.json.text]).toEqual([layers, order])
    const edited = decode(edit(inspect(body), ['json.order', '42']))
    expect([layerNames(edited), edited.json.text]).toEqual([layers, '{"order":42}'])
  })

  test.each([
    'test',
    'plain words',
    'abcdabcdabcdabcd',
    'd41d8cd98f00b204e9800998ecf8427e',
    '12345678',
    '"quoted"',
    'x^ray',
  ])('%s has none', (body) => {
    expect(decode(message(body))).toMatchObject({ layers: [], text: body, notices: [] })
  })

  test('text wrongly labelled gzip is text, with a notice', () => {
    expect(view('plain', { contentEncoding: 'gzip' }).body).toMatchObject({
      kind: 'text',
      notices: [expect.stringContaining('labelled gzip')],
    })
  })

  test('a decompression bomb, deep nesting and endless layers each stop at a stated limit', () => {
    expect(decode(message(zlib.gzipSync(Buffer.alloc(65 * 2 ** 20)))).notices[0]).toContain('64 MiB')
    expect(view(`${'['.repeat(100_000)}${']'.repeat(100_000)}`).body).toMatchObject({
      kind: 'text',
      notices: [expect.stringContaining('500 levels')],
    })
    const onion = Array.from({ length: 20 }).reduce((inner) => zlib.gzipSync(inner), order)
    expect(decode(message(onion)).notices[0]).toContain('8 layers')
  })

  test('a long body is shortened for display, and says so', () => {
    const shown = view(JSON.stringify({ text: `${'x'.repeat(15_000_000)}END` }))
    expect(shown).toMatchObject({ inputShortened: true, body: { size: 15_000_014, shortened: true, editable: false } })
    expect(shown.input.length + shown.body.raw.length).toBeLessThan(3_000_000)
  })

  test('the message inside an SNS envelope comes out with its attributes', () => {
    const inner = publishedMessage(message(envelope('{"id":9007199254740993}')))
    expect(inner.body.toString()).toBe('{"id":9007199254740993}')
    expect(inner.headers).toEqual([{ name: 'tier', type: 'string', value: 'gold' }])
  })

  test('MessagePack and CBOR decode by content type, with exact integers', () => {
    const value = { id: 9007199254740993n, ok: true }
    const packed = inspect(toMsgpack(value, { useBigInt64: true }), { contentType: 'application/msgpack' })
    expect(packed.decoded.json.text).toBe('{"id":9007199254740993,"ok":true}')
    expect(inspect(toCbor(value), { contentType: 'application/cbor' }).decoded.json.text).toBe(
      '{"id":9007199254740993,"ok":true}',
    )
    expect(decode(edit(packed, ['json.ok', 'false'])).json.text).toBe('{"id":9007199254740993,"ok":false}')
  })

  test('Protobuf and Avro decode with a schema, and an edit that would drop unknown fields is refused', () => {
    const proto = compileDecoder({
      format: 'protobuf',
      schema: 'syntax = "proto3"; package shop; message Order { int32 qty = 1; }',
    })
    expect(inspect([0x08, 0x96, 0x01], {}, proto).decoded.json.text).toBe('{"qty":150}')
    expect([...edit(inspect([0x08, 0x96, 0x01], {}, proto), ['json.qty', '2']).body]).toEqual([0x08, 0x02])
    expect(rewrapper(inspect([0x08, 0x01, 0x10, 0x05], {}, proto).decoded)).toBeUndefined()

    const schema = {
      type: 'record',
      name: 'Order',
      fields: [
        { name: 'id', type: 'long' },
        { name: 'sku', type: 'string' },
      ],
    }
    const format = compileDecoder({ format: 'avro', schema: JSON.stringify(schema) })
    expect(inspect(avro.Type.forSchema(schema).toBuffer({ id: 5, sku: 'A' }), {}, format).decoded.json.text).toBe(
      '{"id":5,"sku":"A"}',
    )
    expect(() => compileDecoder({ format: 'protobuf', schema: 'message A {} message B {}' })).toThrow('among A, B')
  })
})

describe('edits change only what was edited', () => {
  test.each([
    ['{"qty":1,"id":9007199254740993,"price":5.10}', 'json.qty', '2', '{"qty":2,"id":9007199254740993,"price":5.10}'],
    ['{ "zip" : "00420" }\r\n', 'json.zip', '123', '{ "zip" : "123" }\r\n'],
    ['{"a":[{"n":1},{"n":22}]}', 'json.a[*].n', '333', '{"a":[{"n":333},{"n":333}]}'],
    ['{"a":{}}', 'json.a.b', 'new', '{"a":{"b":"new"}}'],
    ['{"id":"r-1"}', 'json.id', '{{input.json.id}}-{{n}}', '{"id":"r-1-7"}'],
  ])('%s with %s=%s', (body, path, value, expected) => {
    expect(edit(inspect(body), [path, value]).body.toString()).toBe(expected)
  })

  test('an edit that cannot apply is an error, never ignored', () => {
    expect(() => edit(inspect('plain'), ['json.a', '1'])).toThrow('does not hold JSON')
    expect(() => edit(inspect('{"a":1}'), ['json.b.c', '1'])).toThrow('json.b is not an object')
    expect(() => edit(inspect('{"a":1}'), ['a', '1'])).toThrow('cannot be set')
    expect(() => compileEdit({ set: [{ path: 'json.a', value: '{{uid}}' }] })).toThrow('does not start with "input"')
  })
})
