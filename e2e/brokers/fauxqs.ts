import { awsEmulatorAt } from './aws-settings.ts'
import { accepts, freePorts, LOOPBACK, startProcess } from './process.ts'

/** An empty SQS and SNS emulator, as in the sandbox. It has a process of its own, so a blocked test cannot stall it. */
export async function startFauxqs() {
  const [port] = await freePorts(1)
  const emulator = new URL('../../electron/sandbox/emulator.ts', import.meta.url)
  const script = `await (await import(${JSON.stringify(emulator)})).startEmulator(${port})`
  const server = await startProcess(process.execPath, ['--input-type=module', '--eval', script], {
    ready: () => accepts(port),
  })
  return { ...awsEmulatorAt(`http://${LOOPBACK}:${port}`), stop: () => server.stop() }
}
