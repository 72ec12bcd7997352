import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { awsClient } from '../brokers/clients/aws.ts'
import { rabbitMqClient } from '../brokers/clients/rabbitmq.ts'
import { startFauxqs } from '../brokers/fauxqs.ts'
import { startRabbitMq } from '../brokers/rabbitmq.ts'
import { numbered, uniqueName } from '../support/names.ts'
import { suiteBroker } from '../support/suite-broker.ts'
import { BIN, program } from './program.ts'

const QUEUE = 'hack-it-up-registrations'
const inKeychain = (account) =>
  spawnSync('secret-tool', ['lookup', 'service', 'queuelens', 'account', account], { encoding: 'utf8' }).stdout

describe('on the sandbox', () => {
  test('"sandbox" prints its endpoint, and other runs share it', async () => {
    const { start, run } = program()
    const sandbox = start(['sandbox'])
    await expect.poll(() => sandbox.output.stdout, { timeout: 30_000 }).toMatch(/^http:\/\/127\.0\.0\.1:\d+\n/)
    const aws = awsClient({ endpoint: sandbox.output.stdout.trim() })
    const { ready } = await aws.counts(QUEUE)

    expect((await run(['ls', '-c', 'sandbox', '--json'])).values()).toContainEqual(
      expect.objectContaining({ name: QUEUE, depth: ready }),
    )
    const received = await run(['receive', QUEUE, '--max', '2', '--then', 'ack', '--json'], {
      env: { QUEUELENS_CONNECTION: 'sandbox' },
    })
    expect(received.values()).toMatchObject(
      [1, 2].map(() => ({ provider: 'sqs', destination: QUEUE, handle: { kind: 'receiptHandle', value: '••••' } })),
    )
    expect(await aws.counts(QUEUE)).toEqual({ ready: ready - 2, inFlight: 0 })

    const listener = start(['listen', '-c', 'sandbox-topics', '--subscribe', '--template', '{{input.json.n}}'])
    await expect.poll(() => listener.output.stderr, { timeout: 30_000 }).toContain('Subscription: confirmed')
    await run(['send', '-c', 'sandbox-topics'], { input: '{"n":1.50}' })
    await expect.poll(() => listener.output.stdout, { timeout: 30_000 }).toBe('1.50\n')
    for (const { child, ended } of [listener, sandbox]) {
      child.kill('SIGINT')
      expect((await ended).code).toBe(0)
    }
    aws.close()
  })

  test('a schema failure exits with 1, and a shape is what templates see', async () => {
    const { run, home } = program()
    writeFileSync(join(home, 'schema.json'), '\uFEFF{"required":["nothing"]}')
    expect(await run(['peek', '-c', 'sandbox', QUEUE, '--schema', 'schema.json'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('json.nothing is missing'),
    })
    const shaped = await run([
      'peek',
      '-c',
      'sandbox',
      QUEUE,
      '--max',
      '1',
      '--shape',
      'lambda',
      '--template',
      '{{input.Records[0].eventSource}}',
    ])
    expect(shaped).toMatchObject({ code: 0, stdout: 'aws:sqs\n' })
  })

  test.each([
    [['nonsense'], 2, 'unknown command'],
    [['peek', QUEUE], 2, 'No connection was named'],
    [['peek', '-c', 'sandbox', QUEUE, '--max', 'lots'], 2, 'whole number'],
    [['peek', '-c', 'sandbox', QUEUE, '--where', 'json.a ='], 2, 'needs a value'],
    [['watch', '-c', 'sandbox', QUEUE, '--cron', '0 0 0 * * ? 2030'], 2, 'the year'],
    [['peek', '-c', 'sandbox', QUEUE, '--proto', 'a.proto', '--avro', 'a.avsc'], 2, 'cannot be used with'],
    [['peek', '-c', 'sandbox', 'ordres'], 1, 'ordres'],
    [['import', '-c', 'sandbox', QUEUE, 'absent.json'], 1, 'absent.json'],
    [['send', '-c', 'sandbox', QUEUE, '--read-only'], 3, '--read-only refuses'],
    [['purge', '-c', 'sandbox', QUEUE], 3, 'cannot be undone'],
  ])('%j exits with %i', async (args, code, cause) => {
    expect(await program().run(args)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(cause) })
  })

  test('output is whole in a file, and a full disk acknowledges nothing', async () => {
    const { env, home, run } = program()
    const into = (file, ...args) =>
      spawnSync('sh', ['-c', '"$@" > "$0"', file, process.execPath, BIN, ...args, '-c', 'sandbox', QUEUE], {
        env,
        encoding: 'utf8',
      })
    const file = join(home, 'out.txt')
    into(file, 'peek', '--template', '{{input.destination}} é')
    expect(readFileSync(file, 'utf8')).toBe(`${QUEUE} é\n`.repeat(12))
    expect(into('/dev/full', 'receive', '--then', 'ack')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot be written'),
    })
    expect((await run(['journal', 'ls', '--json'])).values()).toEqual([])
  })

  test('a collection saved from a file honours --where and --max', async () => {
    const { run, home } = program()
    writeFileSync(join(home, 'all.ndjson'), [1, 2, 3, 4].map((n) => `{"n":${n}}`).join('\n'))
    await run(['collection', 'save', 'some', '--from', 'all.ndjson', '--where', 'json.n > 1', '--max', '2'])
    expect(readFileSync(join(home, 'collections/some.ndjson'), 'utf8').match(/n\\":\d/g)).toEqual(['n\\":2', 'n\\":3'])
  })

  test('several secrets come from stdin one a line, or not at all', async () => {
    const { run } = program()
    const add = [
      'connection',
      'add',
      'aws',
      'sqs',
      '--set',
      'accessKeyId=id',
      '--secret',
      'secretAccessKey',
      '--secret',
      'sessionToken',
      '--json',
    ]
    expect(await run(add, { input: 'only-one\n' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('one line each'),
    })
    const [{ id }] = (await run(add, { input: 'made-up-key\r\nmade-up-token\r\n' })).values()
    expect(['secretAccessKey', 'sessionToken'].map((field) => inKeychain(`${id}/${field}`))).toEqual([
      'made-up-key',
      'made-up-token',
    ])
  })

  test('completion works in bash', () => {
    const { env } = program()
    const script = `queuelens() { "${process.execPath}" "${BIN}" "$@"; }; eval "$(queuelens completion bash)"
      try() { COMP_WORDS=(queuelens "$@"); COMP_CWORD=$#; _queuelens; echo "\${COMPREPLY[*]}"; }
      try red; try receive --then d; try peek -c sand; try connection grant x ack`
    expect(execFileSync('bash', ['-c', script], { env, encoding: 'utf8' })).toBe(
      'redrive\ndead-letter\nsandbox sandbox-topics\nacknowledge\n',
    )
  })
})

test('-c sqs follows the environment, and only --accept-risk answers the risk check', async () => {
  const server = await startFauxqs()
  const aws = awsClient(server)
  try {
    await aws.createQueueWithDeadLetters('risky', 'risky-dead', 2)
    await aws.send('risky', ['look-only'])
    const { run } = program(server.env)
    expect(await run(['peek', '-c', 'sqs', 'risky', '--yes'])).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringContaining('--accept-risk'),
    })
    expect((await run(['peek', '-c', 'sqs', 'risky', '--accept-risk', '--json'])).values()).toMatchObject([
      { body: 'look-only', receiveCount: 1 },
    ])
    expect(await aws.counts('risky')).toEqual({ ready: 1, inFlight: 0 })
  } finally {
    aws.close()
    await server.stop()
  }
})

describe('on RabbitMQ', () => {
  const { broker, client: rabbit } = suiteBroker(startRabbitMq, rabbitMqClient)

  async function setUp(bodies = []) {
    const { queue } = await rabbit.createQueue(uniqueName('q'))
    await rabbit.send(queue, bodies)
    return { ...program({ QUEUELENS_CONNECTION: broker.url }), queue }
  }
  const drained = async (queue) => (await rabbit.drain(queue)).map(({ content }) => content.toString())

  test('send passes stdin on byte for byte, and a replay adds or removes no quoting', async () => {
    const { run, queue } = await setUp()
    const bodies = [
      '{"kind":"ping"}',
      'plain words\r\n',
      '"{\\"kind\\":\\"ping\\"}"',
      Buffer.from('CJYBAP/+gMMoDQo=', 'base64'),
    ].map((body) => Buffer.from(body))
    for (const input of bodies)
      expect((await run(['send', queue, '--header', 'env=test', '--header', 'n:int64=3'], { input })).code).toBe(0)
    expect((await run(['replay', queue, queue])).code).toBe(0)
    const arrived = await rabbit.drain(queue)
    expect(arrived.map(({ content }) => content)).toEqual([...bodies, ...bodies])
    expect(arrived.at(-1).properties).toMatchObject({ headers: { env: 'test', n: 3 }, deliveryMode: 2 })
  })

  test('receive releases by default, streams any number with --then ack, and the journal undoes that', async () => {
    const bodies = numbered(5_000)
    const { run, queue } = await setUp(bodies)
    expect((await run(['receive', queue, '--max', '3', '--json'])).values()).toHaveLength(3)
    expect(await run(['receive', queue, '--then', 'ack', '--template', '{{input.body}}'])).toMatchObject({
      code: 0,
      stdout: `${bodies.join('\n')}\n`,
    })
    expect(await rabbit.ready(queue)).toBe(0)
    const [{ id, count }] = (await run(['journal', 'ls', '--json'])).values()
    expect([count, (await run(['journal', 'restore', id])).code]).toEqual([5_000, 0])
    expect(await drained(queue)).toEqual(bodies)
  })

  test('nothing is acknowledged that was not written out', async () => {
    const { run, start, queue } = await setUp(['{"a":1}'])
    const closed = start(['receive', queue, '--then', 'ack'])
    closed.child.stdout.destroy()
    expect((await closed.ended).code).toBe(1)
    expect(await run(['receive', queue, '--then', 'ack', '--template', '{{input.json.typo}}'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('input.json.a'),
    })
    expect(await drained(queue)).toEqual(['{"a":1}'])
  })

  test('escape sequences in a body or a name stay text', async () => {
    const { run, queue } = await setUp(['\u001b[2J\u009b31m\u202ehidden'])
    await rabbit.createQueue('evil\u001b]0;title\u0007')
    const output = [await run(['peek', queue]), await run(['ls']), await run(['peek', 'no\u001b[2Jsuch'])]
      .map(({ stdout, stderr }) => stdout + stderr)
      .join()
    expect(output).toContain('hidden')
    for (const character of '\u001b\u009b\u0007\u202e') expect(output).not.toContain(character)
  })

  test('a password with special characters is kept in the real keychain, and shown nowhere', async () => {
    const password = 't3st#a@b:c/d%41?'
    await rabbit.api('/users/tester', 'PUT', { password, tags: 'management' })
    await rabbit.api('/permissions/%2F/tester', 'PUT', { configure: '.*', write: '.*', read: '.*' })
    const { run, home, queue } = await setUp()
    const host = `127.0.0.1:${broker.port}`
    const results = [
      await run(
        ['connection', 'add', 'typed', `amqp://${host}`, '--set', 'username=tester', '--secret', 'password', '--json'],
        { input: `${password}\n` },
      ),
      await run(['connection', 'add', 'pasted', `amqp://tester:${encodeURIComponent(password)}@${host}`]),
      await run(['send', '-c', 'typed', queue], { input: 'one' }),
      await run(['send', '-c', 'pasted', queue], { input: 'two' }),
      await run(['ls', '-c', `amqp://nobody:${encodeURIComponent(password)}@${host}`]),
      await run(['peek', '-c', `amqp://tester:${password}@${host}`, queue]),
      await run(['connection', 'ls']),
      await run(['audit']),
    ]
    expect(results.slice(0, 5).map(({ code }) => code)).toEqual([0, 0, 0, 0, 1])
    expect(await drained(queue)).toEqual(['one', 'two'])

    const lookUp = () => inKeychain(`${results[0].values()[0].id}/password`)
    expect(lookUp()).toBe(password)
    const files = readdirSync(home).map((name) => join(home, name))
    const everything = [
      ...results.flatMap(({ stdout, stderr }) => [stdout, stderr]),
      ...files.map((file) => readFileSync(file, 'latin1')),
    ].join()
    expect(everything).not.toContain('t3st')
    expect(files.map((file) => statSync(file).mode & 0o077)).toEqual(files.map(() => 0))
    await run(['connection', 'rm', 'typed'])
    expect(lookUp()).toBe('')
  })

  test('with no keychain, a secret comes from the environment or is refused', async () => {
    const { run, queue } = await setUp()
    const env = { DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nonexistent', BROKER_PASSWORD: broker.password }
    expect(await run(['connection', 'add', 'ci', broker.amqpUrl], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no keychain'),
    })
    await run(
      [
        'connection',
        'add',
        'ci',
        `amqp://127.0.0.1:${broker.port}`,
        '--set',
        'username=guest',
        '--set',
        `password=\${env:BROKER_PASSWORD}`,
      ],
      { env },
    )
    expect((await run(['send', '-c', 'ci', queue], { env, input: 'x' })).code).toBe(0)
    expect((await run(['send', '-c', 'ci', queue], { input: 'x' })).stderr).toContain('BROKER_PASSWORD is not set')
  })

  test('what is typed beside a saved watch overrides it', async () => {
    const { run, queue } = await setUp(['a', 'b'])
    await run(['connection', 'add', 'saved', broker.url])
    await run(['watch', '-c', 'saved', queue, '--then', 'ack', '--max', '1', '--wait', '0', '--save', 'deleting'])
    const watch = (...args) =>
      run(['watch', '--saved', 'deleting', '--ticks', '1', '--template', '{{input.body}}', ...args])
    expect((await watch('--then', 'release', '--max', '2')).stdout).toBe('a\nb\n')
    expect((await watch()).stdout).toBe('a\n')
    expect(await drained(queue)).toEqual(['b'])
  })

  test('follow --also takes a URL that has a query', async () => {
    const { run, queue } = await setUp(['{"id":"r-1"}'])
    expect(broker.url).toContain('=')
    expect((await run(['follow', 'r-1', '--also', `${broker.url}=${queue}`, '--json'])).values()).toMatchObject([
      { destination: queue, foundAt: 'json.id' },
    ])
  })

  test('test names the step that fails, and a round trip leaves nothing behind', async () => {
    const { run, queue } = await setUp()
    const wrong = await run(['test', '-c', `amqp://guest:wrong-password@127.0.0.1:${broker.port}`, '--json'])
    expect([wrong.code, wrong.values().filter(({ status }) => status === 'failed')]).toEqual([
      1,
      [expect.objectContaining({ name: expect.stringMatching(/sign.in/i) })],
    ])
    expect(await run(['test', queue, '--round-trip'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/ok +Redelivery.*\nok +Acknowledge/),
    })
    expect(await rabbit.ready(queue)).toBe(0)
  })

  test('export, purge, import and diagnose --from work through files', async () => {
    const { run, queue } = await setUp(['{"id":1}', '{"id":1}', 'Müller, "Nord"'])
    for (const file of ['out.ndjson', 'out.csv']) expect((await run(['export', queue, file])).code).toBe(0)
    expect((await run(['diagnose', queue, '--from', 'out.ndjson', '--key', 'json.id'])).stdout).toContain(
      'producer-duplicate',
    )
    expect((await run(['purge', queue, '--yes'])).code).toBe(0)
    expect((await run(['import', queue, 'out.csv', '--json'])).values()).toMatchObject([{ sent: 3 }])
    expect(await drained(queue)).toEqual(['{"id":1}', '{"id":1}', 'Müller, "Nord"'])
  })
})
