import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { afterAll, describe, expect, test } from 'vitest'
import { exportMessages } from './export.ts'
import { readMessages } from './import/index.ts'

const folder = mkdtempSync(join(tmpdir(), 'queuelens-files-'))
afterAll(() => rmSync(folder, { recursive: true }))

const notes = []
const read = async (file) =>
  (await Array.fromAsync(readMessages(file, (text) => notes.push(text)))).flat().map(({ message }) => message)
const readAs = (name, content) => {
  writeFileSync(join(folder, name), content)
  return read(join(folder, name))
}
const bodies = async (name, content) => (await readAs(name, content)).map(({ body }) => body?.toString() ?? null)
const write = async (name, messages) => {
  const file = join(folder, name)
  const stored = messages.map((message) => ({
    provider: 'test',
    destination: 'q',
    message: { headers: [], properties: [], native: {}, ...message },
  }))
  await exportMessages({ file, format: name.endsWith('csv') ? 'csv' : 'ndjson' }, (add) => add(stored))
  return file
}

describe('export', () => {
  test('NDJSON round-trips bytes, header types and order', async () => {
    const bytes = fc
      .oneof(fc.uint8Array(), fc.string({ unit: 'grapheme' }), fc.json())
      .map((value) => Buffer.from(value))
    const header = fc.record(
      { name: fc.string(), type: fc.constantFrom('int64', 'double', 'string'), value: fc.bigInt().map(String) },
      { noNullPrototype: true },
    )
    const message = fc.record({ body: fc.option(bytes), key: bytes, headers: fc.array(header) })
    await fc.assert(
      fc.asyncProperty(fc.array(message, { maxLength: 5 }), async (messages) => {
        expect(await read(await write('all.ndjson', messages))).toEqual(
          messages.map((each) => ({ ...each, properties: [], native: {} })),
        )
      }),
      { seed: 5, numRuns: 60 },
    )
  })

  test('a line of format version 1 keeps opening, and a newer one is named', async () => {
    const line =
      '{"queuelens":1,"provider":"rabbitmq","destination":"q","id":"a","body":"CJYB","bodyEncoding":"base64","headers":[{"name":"w","type":"double","value":"2"}],"properties":[],"native":{}}'
    expect(await readAs('v1.ndjson', line)).toEqual([
      {
        id: 'a',
        body: Buffer.from([8, 150, 1]),
        headers: [{ name: 'w', type: 'double', value: '2' }],
        properties: [],
        native: {},
      },
    ])
    await expect(readAs('v2.ndjson', line.replace(':1,', ':2,'))).rejects.toThrow('newer Queuelens')
  })

  test('CSV gives a standard reader one whole record, and no formula', async () => {
    const body = 'Müller, "Nord"; row one\nrow two'
    const headers = [{ name: 'error', type: 'string', value: 'one\ntwo\nthree' }]
    const messages = [
      { body: Buffer.from(body), headers },
      { body: Buffer.from('=1+1') },
      { body: Buffer.from("'=x") },
      { body: Buffer.from([0xff, 0]) },
    ]
    const file = await write('sheet.csv', messages)
    const records = parse(readFileSync(file), { columns: true, bom: true })
    expect(records[0]).toMatchObject({ body, 'headers.error': 'one\ntwo\nthree' })
    expect(records[1].body).toBe("'=1+1")
    expect(await read(file)).toMatchObject(messages)
  })

  test('CSV keeps record keys, and has no such column where there are none', async () => {
    const keys = [' acct-a', [0xff, 0], '', undefined].map((key) => (key === undefined ? key : Buffer.from(key)))
    const file = await write(
      'keyed.csv',
      keys.map((key) => ({ key, body: Buffer.from('x') })),
    )
    expect((await read(file)).map(({ key }) => key)).toEqual(keys)
    expect(readFileSync(await write('keyless.csv', [{ body: Buffer.from('x') }]), 'utf8')).not.toContain('key')
  })

  test('a failed export leaves the earlier file whole', async () => {
    const file = await write('kept.ndjson', [{ body: Buffer.from('old') }])
    await expect(exportMessages({ file, format: 'ndjson' }, () => Promise.reject(new Error('cut')))).rejects.toThrow(
      'cut',
    )
    expect((await read(file))[0].body.toString()).toBe('old')
    expect(readdirSync(folder).filter((name) => name.endsWith('.part'))).toEqual([])
  })
})

describe('import', () => {
  const expected = ['{"id":9007199254740993,"to":"Zoë"}', '{"n":1.50}']
  const cells = expected.map((body) => `"${body.replaceAll('"', '""')}"`)

  test.each([
    ['lines.ndjson', expected.join('\n')],
    ['windows.ndjson', `\uFEFF\r\n${expected.join('\r\n\r\n')}\r\n`],
    ['powershell.json', Buffer.from(`\uFEFF[${expected.join(',')}]\r\n`, 'utf16le')],
    ['pretty.json', '[\r\n  {\r\n    "id": 9007199254740993,\r\n    "to": "Zoë"\r\n  },\r\n  "{\\"n\\":1.50}"\r\n]'],
    ['one-column.csv', `body\n${cells.join('\n')}\n`],
    ['excel.csv', `\uFEFFsep=;\r\nTest data;;\r\n;;\r\nNote; BODY ;\r\nx;${cells[0]};\r\n;;\r\ny;${cells[1]};\r\n`],
    ['spaced.csv', `[Draft]\nkey, body\nk, ${cells[0]}\nk, ${cells[1]}`],
    ['tabs.txt', `Body\tkey\r${cells[0]}\t\r${cells[1]}\t\r`],
    [
      'aws.json',
      JSON.stringify({ Messages: expected.map((Body) => ({ MessageId: 'm', ReceiptHandle: 'h', Body })) }, null, 4),
    ],
    [
      'lambda.json',
      JSON.stringify({
        Records: expected.map((body) => ({ messageId: 'm', body, attributes: {}, messageAttributes: {} })),
      }),
    ],
    ['topic.json', JSON.stringify({ Records: expected.map((Message) => ({ Sns: { Message, Subject: null } })) })],
    [
      'mq.json',
      JSON.stringify({
        eventSource: 'aws:rmq',
        rmqMessagesByQueue: {
          'q::/': expected.map((body) => ({
            basicProperties: { headers: null },
            data: Buffer.from(body).toString('base64'),
          })),
        },
      }),
    ],
    [
      'get.json',
      JSON.stringify(
        expected.map((payload) => ({ payload, payload_encoding: 'string', routing_key: 'q', properties: [] })),
      ),
    ],
    [
      'printed.ndjson',
      expected
        .map((body) => JSON.stringify({ provider: 'sqs', destination: 'q', body, bodyEncoding: 'utf8', headers: {} }))
        .join('\n'),
    ],
  ])('%s reads like a clean file', async (name, content) => {
    expect(await bodies(name, content)).toEqual(expected)
  })

  test('attributes and headers come with their types, and no handle comes at all', async () => {
    const attributes = {
      n: { DataType: 'Number.int', StringValue: '5' },
      b: { DataType: 'Binary', BinaryValue: 'AAE=' },
    }
    const [queued] = await readAs(
      'a.json',
      JSON.stringify({
        Messages: [
          {
            MessageId: 'm',
            Body: 'x',
            ReceiptHandle: 'a-handle',
            MessageAttributes: attributes,
            Attributes: { MessageGroupId: 'g' },
          },
        ],
      }),
    )
    expect(queued).toMatchObject({
      groupId: 'g',
      headers: [
        { name: 'n', type: 'number', subtype: 'int', value: '5' },
        { name: 'b', type: 'binary', value: 'AAE=' },
      ],
    })
    expect(JSON.stringify(queued)).not.toContain('a-handle')
    const [got] = await readAs(
      'g.json',
      '[{"payload":"x","payload_encoding":"string","routing_key":"q","properties":{"delivery_mode":2,"headers":{"big":9007199254740993}}}]',
    )
    expect(got).toMatchObject({
      headers: [{ name: 'big', type: 'int64', value: '9007199254740993' }],
      properties: [{ name: 'persistent', value: true }],
    })
  })

  test('a column that is not imported is named', async () => {
    await readAs('extra.csv', 'body,owner\nx,qa\n')
    expect(notes.at(-1)).toContain('owner')
  })

  test.each([
    ['bad.ndjson', '{"a":1}\n\n{"a":\n{"a":3}', 'Line 3: it is not JSON'],
    ['first.ndjson', '{"a":1\n{"a":2}', 'Line 1: it is not JSON'],
    ['bad.json', '[\n  {"a":1},\n  {"a" 2}\n]', 'Line 3: it is not JSON'],
    ['record.ndjson', '{"a":1}\n{"queuelens":1,"body":"x"}', 'Line 2: provider'],
    ['ragged.csv', 'body,key\n"two\nlines",k\nx,k,surplus\n', 'Line 4: it has 3 cells'],
    ['quote.csv', 'title\nbody,key\nok,k\n{"a":1},k\n', 'Line 4: a quotation mark'],
    ['footer.csv', 'body,key\nx,k\n1 row\n', 'Line 3: it has 1 cell,'],
    ['columns.csv', 'id,email\n1,a@example.com\n', 'no "body" column'],
    ['twice.csv', 'body,Body\n1,2\n', 'two columns'],
    ['ansi.csv', Buffer.from('body\nM\xfcller\n', 'latin1'), 'is not UTF-8'],
    ['cut.json', '[{"payload":"x","payload_bytes":9,"payload_encoding":"string","routing_key":"q"}]', 'only 1 of'],
  ])('%s is refused with the cause', async (name, content, message) => {
    await expect(readAs(name, content)).rejects.toThrow(message)
  })
})
