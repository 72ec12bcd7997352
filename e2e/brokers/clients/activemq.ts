import { buffer } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import stompit from 'stompit'
import { LOOPBACK } from '../process.ts'

type Broker = { port: number; username: string; password: string; jolokiaUrl: string }

const BROKER = 'org.apache.activemq:type=Broker,brokerName=localhost'

/** Bare stompit and Jolokia, for seeding and confirming without the code under test. */
export async function activeMqClient({ port, username, password, jolokiaUrl }: Broker) {
  const connectHeaders = { host: LOOPBACK, login: username, passcode: password }
  const client = await promisify(stompit.connect)({ host: LOOPBACK, port, connectHeaders })
  client
    .on('error', () => undefined)
    .getTransportSocket()
    .setNoDelay(true)
  const pathOf = (name: string) => (name.startsWith('/') ? name : `/queue/${name}`)
  const queueBean = (name: string) => `${BROKER},destinationType=Queue,destinationName=${name}`

  async function jolokia(request: object) {
    const answer = await (await fetch(`${jolokiaUrl}/`, { method: 'POST', body: JSON.stringify(request) })).json()
    if (answer.status !== 200) throw new Error(answer.error)
    return answer.value
  }
  const exec = (mbean: string, operation: string, ...args: unknown[]) =>
    jolokia({ type: 'exec', mbean, operation, arguments: args })

  async function counts(name: string) {
    const { QueueSize, InFlightCount } = await jolokia({
      type: 'read',
      mbean: queueBean(name),
      attribute: ['QueueSize', 'InFlightCount'],
    })
    return { ready: QueueSize - InFlightCount, inFlight: InFlightCount }
  }

  /** Fills `received` as messages arrive. */
  function subscribe(name: string, headers = {}) {
    const received = []
    const subscription = client.subscribe(
      { destination: pathOf(name), ack: 'auto', ...headers },
      async (error, frame) => {
        if (!error) received.push({ headers: frame.headers, body: await buffer(frame) })
      },
    )
    return { received, stop: () => subscription.unsubscribe() }
  }

  return {
    client,
    counts,
    subscribe,
    createQueue: (name: string) => exec(BROKER, 'addQueue', name),
    createTopic: (name: string) => exec(BROKER, 'addTopic', name),
    /** Every queue and topic but the broker's own advisories. */
    async names() {
      const beans = await jolokia({ type: 'search', mbean: `${BROKER},destinationType=*,destinationName=*` })
      return beans.map((bean) => /destinationName=([^,]+)/.exec(bean)[1]).filter((name) => !name.includes('.Advisory.'))
    },
    /** A string goes as a text message, and bytes as a bytes message. */
    async send(name: string, bodies: (string | Uint8Array)[], headers = {}) {
      for (const body of bodies) {
        const length = typeof body === 'string' ? {} : { 'content-length': body.length }
        await new Promise((onReceipt) =>
          client
            .send({ destination: pathOf(name), persistent: 'true', ...length, ...headers }, { onReceipt })
            .end(body),
        )
      }
    },
    /** Consumes all that is available. */
    async drain(name: string) {
      const { ready } = await counts(name)
      if (ready === 0) return []
      const { received, stop } = subscribe(name)
      while (received.length < ready) await sleep(20)
      stop()
      return received
    },
    close: () => client.destroy(),
  }
}
