import { randomUUID } from 'node:crypto'
import { requireProgram, run } from '../install.ts'
import { LOOPBACK } from '../process.ts'

/** Mosquitto's own command-line clients, which share no code with the provider. */
export async function mqttClient({ port }: { port: number }) {
  await requireProgram('mosquitto_sub', 'mosquitto-clients')
  const broker = ['-h', LOOPBACK, '-p', String(port), '-V', '5', '-q', '1', '--nodelay']
  const sessions = new Map<string, string[]>()

  async function publish(topic: string, body: Buffer | string, options: string[] = []) {
    const running = run('mosquitto_pub', [...broker, '-t', topic, body.length > 0 ? '-s' : '-n', ...options])
    running.child.stdin.on('error', () => undefined).end(body)
    await running
  }

  return {
    publish,
    /** A lasting session, which collects what is published from now on. */
    async subscribe(filter: string, clientId: string = randomUUID()) {
      const session = [...broker, '-i', clientId, '-c', '-t', filter, '-t', `end/${clientId}`]
      sessions.set(filter, session)
      await run('mosquitto_sub', [...session, '-E'])
      return filter
    },
    /** What the session has collected, in mosquitto_sub's format. A marker shows where that ends. */
    async collected(filter: string, format: string) {
      const session = sessions.get(filter)
      await publish(session.at(-1), 'end')
      const running = run('mosquitto_sub', [...session, '-F', `%t ${format}`])
      let output = ''
      running.child.stdout.on('data', (chunk) => {
        output += chunk
        if (output.includes(session.at(-1))) running.child.kill('SIGKILL')
      })
      await running.catch((error) => error.killed || Promise.reject(error))
      return output
        .slice(0, output.indexOf(session.at(-1)))
        .split('\n')
        .slice(0, -1)
        .map((line) => ({ topic: line.slice(0, line.indexOf(' ')), text: line.slice(line.indexOf(' ') + 1) }))
    },
  }
}
