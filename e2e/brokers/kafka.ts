import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { tempFolder } from '../support/temp-folder.ts'
import { installFromMaven } from './install.ts'
import { accepts, freePorts, LOOPBACK, SMALL_JVM, startProcess } from './process.ts'

const VERSION = '4.1.1'
const USER = 'tester'
const PASSWORD = 't3st#a@b:c/d%41?'
const JAVA = ['-Xmx768m', ...SMALL_JVM, '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn']

/** A real Kafka cluster in KRaft mode, from Apache's jars. Each broker has an open port and one that demands SASL. */
export async function startKafka({ brokers = 1 } = {}) {
  const home = await installFromMaven(`kafka-${VERSION}`, [
    `org.apache.kafka:kafka_2.13:${VERSION}`,
    'org.slf4j:slf4j-simple:1.7.36',
  ])
  const folder = tempFolder('kafka')
  const [controllerPort, ...ports] = await freePorts(1 + 2 * brokers)
  const [port, saslPort] = ports
  const connectionString = `Endpoint=sb://${LOOPBACK}:${saslPort};SharedAccessKeyName=read;SharedAccessKey=bWFkZS11cA==;UseDevelopmentEmulator=true`
  const jaas = (mechanism: string, module: string, users = '') =>
    `listener.name.sasl.${mechanism}.sasl.jaas.config=org.apache.kafka.common.security.${module} required ${users};`
  const files = Array.from({ length: brokers }, (_, id) => join(folder.path, `${id}.properties`))
  for (const [id, file] of files.entries()) {
    const listeners = `PLAINTEXT://${LOOPBACK}:${ports[2 * id]},SASL://${LOOPBACK}:${ports[2 * id + 1]}`
    const properties = [
      `node.id=${id}`,
      `process.roles=broker${id === 0 ? ',controller' : ''}`,
      `listeners=${listeners}${id === 0 ? `,CONTROLLER://${LOOPBACK}:${controllerPort}` : ''}`,
      `advertised.listeners=${listeners}`,
      `controller.quorum.voters=0@${LOOPBACK}:${controllerPort}`,
      'controller.listener.names=CONTROLLER',
      'listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL:SASL_PLAINTEXT',
      'sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
      jaas(
        'plain',
        'plain.PlainLoginModule',
        `user_${USER}="${PASSWORD}" user_$ConnectionString="${connectionString}"`,
      ),
      jaas('scram-sha-256', 'scram.ScramLoginModule'),
      jaas('scram-sha-512', 'scram.ScramLoginModule'),
      `log.dirs=${join(folder.path, `data-${id}`)}`,
      'offsets.topic.replication.factor=1',
      'offsets.topic.num.partitions=2',
      'transaction.state.log.replication.factor=1',
      'transaction.state.log.min.isr=1',
      'transaction.state.log.num.partitions=1',
      'group.initial.rebalance.delay.ms=0',
      'log.cleaner.dedupe.buffer.size=4000000',
    ]
    await writeFile(file, properties.join('\n'))
  }
  const java = (program: string) => [...JAVA, '-cp', join(home, 'lib', '*'), join(import.meta.dirname, program)]
  const readyFile = join(folder.path, 'ready')
  const server = await startProcess('java', [...java('KafkaCluster.java'), readyFile, USER, PASSWORD, ...files], {
    ready: () => readFile(readyFile).then(() => accepts(port)),
  })
  return {
    port,
    url: `kafka://${LOOPBACK}:${port}`,
    saslPort,
    username: USER,
    password: PASSWORD,
    /** Accepted on the SASL port in the way that Event Hubs accepts one. */
    connectionString,
    /** The arguments of `java` that run a program of this folder with Kafka's own client. */
    java,
    async stop() {
      await server.stop()
      folder.remove()
    },
  }
}
