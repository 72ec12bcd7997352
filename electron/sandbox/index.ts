import type { Settings } from '../../shared/providers/manifest.ts'
import { CREDENTIALS, DEAD_LETTERS, REGION, REGISTRATIONS, TOPIC } from './names.ts'
import { registrationSchema } from './registration-schema.ts'

export interface SandboxConnection {
  name: string
  provider: string
  settings: Settings
  /** JSON Schema text, by destination. */
  schemas: Record<string, string>
}

export interface Sandbox {
  endpoint: string
  port: number
  connections: SandboxConnection[]
  stop(): Promise<void>
}

export function sandboxConnections(endpoint: string): SandboxConnection[] {
  const settings = { region: REGION, endpoint, ...CREDENTIALS }
  return [
    {
      name: 'sandbox',
      provider: 'sqs',
      settings,
      schemas: { [REGISTRATIONS]: registrationSchema, [DEAD_LETTERS]: registrationSchema },
    },
    { name: 'sandbox-topics', provider: 'sns', settings, schemas: { [TOPIC]: registrationSchema } },
  ]
}

/** An SQS and SNS emulator on loopback, holding sample data. It and the SDKs are loaded only now. */
export async function startSandbox(options: { port?: number } = {}): Promise<Sandbox> {
  const [{ startEmulator }, { seed }] = await Promise.all([import('./emulator.ts'), import('./seed.ts')])
  const emulator = await startEmulator(options.port ?? 0)
  try {
    await seed(emulator.endpoint)
  } catch (error) {
    await emulator.stop()
    throw error
  }
  return { ...emulator, connections: sandboxConnections(emulator.endpoint) }
}
