import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from '@playwright/test'
import { root } from '../../scripts/processes.ts'
import { appEnvironment } from '../app/launch.ts'
import { REGISTRATIONS } from '../app/main-job.ts'
import { awsClient } from '../brokers/clients/aws.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { oldestNode } from './system-node.ts'

const folder = tempFolder()
test.afterAll(folder.remove)

function userIn(name: string) {
  const cwd = join(folder.path, name)
  mkdirSync(cwd)
  const { version, PATH } = oldestNode()
  console.log(`Running on Node ${version}`)
  // What `npm run` tells its scripts about this checkout must not reach the npm under test.
  const ours = /^npm_(package|lifecycle|execpath|node_execpath|command|config_(local_|global_)?prefix)/
  const variables = Object.entries(appEnvironment(join(cwd, 'home'), { PATH })).filter(([key]) => !ours.test(key))
  const options = { cwd, env: Object.fromEntries(variables), encoding: 'utf8' as const }
  return { options, cwd, run: (command: string, ...args: string[]) => execFileSync(command, args, options) }
}

async function mainJob({ options, run }: ReturnType<typeof userIn>, queuelens: string) {
  const sandbox = spawn(queuelens, ['sandbox'], { ...options, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(sandbox, 'exit')
  try {
    const [announced] = await once(sandbox.stdout, 'data')
    const client = awsClient({ endpoint: String(announced).match(/http:\/\/[\d.:]+/)[0] })
    const counts = () => client.counts(REGISTRATIONS)
    const read = (verb: string, ...args: string[]) =>
      run(queuelens, verb, '-c', 'sandbox', REGISTRATIONS, '--json', ...args)
        .trim()
        .split('\n')

    expect(run(queuelens, 'ls', '-c', 'sandbox')).toContain(REGISTRATIONS)
    expect(read('peek')).toHaveLength(12)
    read('receive', '--max', '1', '--visibility', '1', '--then', 'leave')
    await expect.poll(counts).toEqual({ ready: 12, inFlight: 0 })
    const [acknowledged] = read('receive', '--max', '1', '--then', 'ack', '--yes')
    expect(await counts()).toEqual({ ready: 11, inFlight: 0 })
    expect((await client.drain(REGISTRATIONS)).map(({ MessageId }) => MessageId)).not.toContain(
      JSON.parse(acknowledged).messageId,
    )
    client.close()
  } finally {
    sandbox.kill()
    await exited
  }
}

test("the CLI installs globally from npm pack's tarball, even where keytar cannot be built", async () => {
  const user = userIn('from-tarball')
  user.run('npm', 'pack', root)
  const [tarball] = globSync(join(user.cwd, '*.tgz'))
  // `false` is a compiler that always fails.
  user.run('env', 'CXX=false', 'npm', 'install', '--global', `--prefix=${user.cwd}`, '--allow-scripts=keytar', tarball)
  await mainJob(user, join(user.cwd, 'bin/queuelens'))
})

test('the CLI installs from a local git URL', async () => {
  const user = userIn('from-git')
  writeFileSync(join(user.cwd, 'package.json'), '{}')
  user.run('npm', 'install', `git+${pathToFileURL(root)}`)
  await mainJob(user, join(user.cwd, 'node_modules/.bin/queuelens'))
})
