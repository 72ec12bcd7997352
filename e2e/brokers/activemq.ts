import { join } from 'node:path'
import { tempFolder } from '../support/temp-folder.ts'
import { installFromMaven } from './install.ts'
import { accepts, freePorts, LOOPBACK, SMALL_JVM, startProcess } from './process.ts'

const VERSION = '6.3.3'
const JOLOKIA_VERSION = '2.1.1'
const USER = 'admin'

/** A real ActiveMQ Classic with STOMP, OpenWire, AMQP 1.0 and Jolokia, assembled from Apache's jars. It needs Java 17. */
export async function startActiveMq({ password = 'made-up-activemq-password' } = {}) {
  const home = await installFromMaven(`activemq-${VERSION}`, [
    ...['broker', 'stomp', 'amqp', 'kahadb-store'].map((part) => `org.apache.activemq:activemq-${part}:${VERSION}`),
    `org.jolokia:jolokia-agent-jvm:${JOLOKIA_VERSION}:javaagent`,
    // These two write advisories as JSON.
    'com.thoughtworks.xstream:xstream:1.4.21',
    'org.codehaus.jettison:jettison:1.5.4',
  ])
  const folder = tempFolder('activemq')
  const [port, openWirePort, amqpPort, jolokiaPort] = await freePorts(4)
  const agent = join(home, 'lib', `jolokia-agent-jvm-${JOLOKIA_VERSION}-javaagent.jar`)
  const args = [
    '-Xmx512m',
    ...SMALL_JVM,
    '-cp',
    join(home, 'lib', '*'),
    `-javaagent:${agent}=host=${LOOPBACK},port=${jolokiaPort},discoveryEnabled=false`,
    join(import.meta.dirname, 'ActiveMq.java'),
    folder.path,
    USER,
    password,
    `tcp://${LOOPBACK}:${openWirePort}`,
    // Without the transformer, other protocols get an AMQP message's whole encoding as its body.
    `amqp://${LOOPBACK}:${amqpPort}?transport.transformer=jms`,
    `stomp://${LOOPBACK}:${port}`,
  ]
  const launch = () => startProcess('java', args, { ready: () => Promise.all([accepts(port), accepts(jolokiaPort)]) })
  let server = await launch()

  const jolokiaUrl = `http://${LOOPBACK}:${jolokiaPort}/jolokia`
  const stompUrl = `stomp://${USER}:${encodeURIComponent(password)}@${LOOPBACK}:${port}`
  return {
    port,
    openWirePort,
    amqpPort,
    jolokiaPort,
    username: USER,
    password,
    /** Without Jolokia. */
    stompUrl,
    jolokiaUrl,
    /** All that `-c URL` needs. */
    url: `${stompUrl}?jolokia=${jolokiaUrl}`,
    settings: { url: stompUrl, jolokiaUrl },
    /** Stops the broker in good order, keeping its data and ports for `resume`. */
    halt: () => server.stop('SIGTERM'),
    async resume() {
      server = await launch()
    },
    async stop() {
      await server.stop()
      folder.remove()
    },
  }
}
