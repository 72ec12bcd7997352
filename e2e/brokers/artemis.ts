import { join } from 'node:path'
import { installFromMaven } from './install.ts'
import { accepts, freePorts, LOOPBACK, SMALL_JVM, startProcess } from './process.ts'

const VERSION = '2.57.0'

/** A real Artemis that speaks AMQP 1.0, assembled from Apache's jars. */
export async function startArtemis() {
  const home = await installFromMaven(
    `artemis-${VERSION}`,
    ['jakarta-server', 'amqp-protocol'].map((part) => `org.apache.artemis:artemis-${part}:${VERSION}`),
  )
  const [port] = await freePorts(1)
  const args = [
    '-Xmx256m',
    ...SMALL_JVM,
    '-cp',
    join(home, 'lib', '*'),
    join(import.meta.dirname, 'Artemis.java'),
    `tcp://${LOOPBACK}:${port}?protocols=AMQP`,
  ]
  const server = await startProcess('java', args, { ready: () => accepts(port) })
  return { port, url: `amqp10://${LOOPBACK}:${port}`, stop: () => server.stop() }
}
