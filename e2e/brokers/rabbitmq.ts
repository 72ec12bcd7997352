import { writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { tempFolder } from '../support/temp-folder.ts'
import { createCertificates } from './certificates.ts'
import { installFromConda } from './install.ts'
import { accepts, freePorts, LOOPBACK, startProcess } from './process.ts'

const USER = 'guest'
const PASSWORD = 'made-up-rabbit-password'

/** A real RabbitMQ with management and the shovel. With `tls`, it also has a port that demands a client certificate. */
export async function startRabbitMq({ tls = false } = {}) {
  const home = await installFromConda('rabbitmq', ['rabbitmq-server=4.2'])
  const folder = tempFolder('rabbitmq')
  const file = (name: string) => join(folder.path, name)
  const [port, tlsPort, managementPort, distributionPort, epmdPort] = await freePorts(5)
  const certificates = tls ? await createCertificates(folder.path) : undefined
  const tlsConfig = certificates && [
    `listeners.ssl.1 = ${LOOPBACK}:${tlsPort}`,
    `ssl_options.cacertfile = ${certificates.server.caFile}`,
    `ssl_options.certfile = ${certificates.server.certFile}`,
    `ssl_options.keyfile = ${certificates.server.keyFile}`,
    'ssl_options.verify = verify_peer',
    'ssl_options.fail_if_no_peer_cert = true',
  ]
  const config = [
    `listeners.tcp.1 = ${LOOPBACK}:${port}`,
    `management.tcp.ip = ${LOOPBACK}`,
    `management.tcp.port = ${managementPort}`,
    `default_user = ${USER}`,
    `default_pass = ${PASSWORD}`,
    'collect_statistics_interval = 500',
    'management.sample_retention_policies.global.minute = 1',
    'management.sample_retention_policies.basic.minute = 1',
    'management.sample_retention_policies.detailed.10 = 1',
    ...(tlsConfig ?? []),
  ]
  await writeFile(file('rabbitmq.conf'), `${config.join('\n')}\n`)
  await writeFile(file('plugins'), '[rabbitmq_management,rabbitmq_shovel].')

  const env = {
    PATH: [join(home, 'bin'), process.env.PATH].join(delimiter),
    HOME: folder.path,
    ERL_EPMD_PORT: String(epmdPort),
    ERL_EPMD_ADDRESS: LOOPBACK,
    ERL_CRASH_DUMP: file('crash.dump'),
    RABBITMQ_NODENAME: `queuelens${port}@localhost`,
    RABBITMQ_DIST_PORT: String(distributionPort),
    RABBITMQ_CONFIG_FILE: file('rabbitmq.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: file('plugins'),
    RABBITMQ_MNESIA_BASE: file('data'),
    RABBITMQ_LOG_BASE: file('log'),
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
      '-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none',
  }
  const epmd = await startProcess(join(home, 'bin/epmd'), [], { env, ready: () => accepts(epmdPort) })
  const launch = () =>
    startProcess(join(home, 'bin/rabbitmq-server'), [], {
      env,
      ready: () => Promise.all([accepts(port), accepts(managementPort)]),
    })
  let server = await launch()

  const managementUrl = `http://${LOOPBACK}:${managementPort}`
  const amqpUrl = `amqp://${USER}:${PASSWORD}@${LOOPBACK}:${port}`
  return {
    port,
    username: USER,
    password: PASSWORD,
    /** Without the management API. */
    amqpUrl,
    managementUrl,
    /** All that `-c URL` needs. */
    url: `${amqpUrl}?management=${managementUrl}`,
    settings: { url: amqpUrl, managementUrl },
    tlsSettings: certificates && { url: `amqps://${USER}:${PASSWORD}@localhost:${tlsPort}`, ...certificates.client },
    /** Stops the broker in good order, keeping its data and ports for `resume`. */
    halt: () => server.stop('SIGTERM'),
    async resume() {
      server = await launch()
    },
    async stop() {
      await server.stop()
      await epmd.stop()
      folder.remove()
    },
  }
}
