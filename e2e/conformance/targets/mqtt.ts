import { mqttClient } from '../../brokers/clients/mqtt.ts'
import { startMosquitto } from '../../brokers/mosquitto.ts'
import { LOOPBACK } from '../../brokers/process.ts'
import type { Target } from '../target.ts'

function target(version: string, headers: Target['headers']): Target {
  return {
    name: `MQTT ${version} topic`,
    provider: 'mqtt',
    server: { name: 'Mosquitto 2.0', kind: 'real' },
    traits: ['tap', 'publish', 'ordered', 'binary', 'linked'],
    headers,
    async start() {
      const broker = await startMosquitto()
      const client = await mqttClient(broker)
      return {
        port: broker.port,
        settings: (port) => ({ url: `mqtt://${LOOPBACK}:${port}`, version }),
        create: (name) => client.subscribe(name),
        async seed(name, bodies) {
          for (const body of bodies) await client.publish(name, body)
        },
        drain: async (name) => (await client.collected(name, '%x')).map(({ text }) => Buffer.from(text, 'hex')),
        // Topics are not things that a broker keeps.
        names: async () => [],
        stop: broker.stop,
      }
    },
  }
}

export const mqttTargets = [
  target('5', [
    { name: 'zip', type: 'string', value: '00420' },
    { name: 'hop', type: 'string', value: 'gateway' },
    { name: 'hop', type: 'string', value: 'Müller' },
  ]),
  target('3.1.1', []),
]
