import { execFile } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { Admin } from '@platformatic/kafka'
import { tempFolder } from '../../support/temp-folder.ts'
import { requireProgram } from '../install.ts'
import { LOOPBACK } from '../process.ts'

/** Records go through kcat, which shares no code with the provider. */
export async function kafkaClient({ port }: { port: number }) {
  await requireProgram('kcat', 'kcat')
  const broker = `${LOOPBACK}:${port}`
  const admin = new Admin({ clientId: 'test', bootstrapBrokers: [broker] })
  const folder = tempFolder('kcat')
  let fileCount = 0

  async function kcat(args: string[], input: string | Buffer = '') {
    const options = { encoding: 'buffer', maxBuffer: 2 ** 28 } as const
    const running = promisify(execFile)('kcat', ['-b', broker, '-q', '-X', 'fetch.wait.max.ms=20', ...args], options)
    running.child.stdin.on('error', () => undefined).end(input)
    return (await running).stdout
  }

  /** One line of kcat's format for each record. */
  const lines = async (topic: string, format: string) =>
    String(await kcat(['-C', '-t', topic, '-e', '-Z', '-f', `${format}\\n`]))
      .split('\n')
      .slice(0, -1)

  return {
    broker,
    admin,
    kcat,
    lines,
    async create(topic: string, { partitions = 1, configs = {} } = {}) {
      const entries = Object.entries(configs).map(([name, value]) => ({ name, value: String(value) }))
      await admin.createTopics({ topics: [topic], partitions, replicas: 1, configs: entries })
      // This waits until every partition has a leader that answers.
      await lines(topic, '%o').catch(() => lines(topic, '%o'))
      return topic
    },
    async send(topic: string, bodies: (Buffer | string)[], options: string[] = []) {
      for (const body of bodies.filter(({ length }) => length === 0))
        await kcat(['-P', '-t', topic, '-K:'], `k:${body}\n`)
      const files = []
      for (const body of bodies.filter(({ length }) => length > 0)) {
        files.push(join(folder.path, String(fileCount++)))
        await writeFile(files.at(-1), body)
      }
      if (files.length > 0) await kcat(['-P', '-t', topic, ...options, ...files])
    },
    async bodies(topic: string) {
      const output = await kcat(['-C', '-t', topic, '-e', '-f', '%R%s'])
      const bodies: Buffer[] = []
      for (let at = 0; at < output.length; at += 4 + bodies.at(-1).length) {
        bodies.push(output.subarray(at + 4, at + 4 + Math.max(0, output.readInt32BE(at))))
      }
      return bodies
    },
    names: async (): Promise<string[]> => JSON.parse(String(await kcat(['-L', '-J']))).topics.map(({ topic }) => topic),
    async close() {
      await admin.close()
      folder.remove()
    },
  }
}
