import { join } from 'node:path'
import { awsEmulatorAt } from './aws-settings.ts'
import { installFromConda } from './install.ts'
import { accepts, freePorts, LOOPBACK, startProcess } from './process.ts'

/** A second, unrelated AWS emulator. */
export async function startMoto() {
  const home = await installFromConda('moto', ['moto', 'flask', 'flask-cors'])
  const [port] = await freePorts(1)
  const server = await startProcess(join(home, 'bin/moto_server'), ['-H', LOOPBACK, '-p', String(port)], {
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
    ready: () => accepts(port),
  })
  return { ...awsEmulatorAt(`http://${LOOPBACK}:${port}`), stop: () => server.stop() }
}
