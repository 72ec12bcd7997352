import type { ParsedInput } from '../../../shared/commands/index.ts'
import { Failure } from '../../../shared/model/errors.ts'
import type { TestStep } from '../../../shared/model/findings.ts'
import type { ProviderManifest, Settings } from '../../../shared/providers/manifest.ts'
import type { Call } from '../call.ts'
import type { Services } from '../services.ts'
import { completeDraft } from './editing.ts'
import { manifestOf } from './fields.ts'

export async function testConnection(input: ParsedInput<'connections.test'>, call: Call): Promise<TestStep[]> {
  const { manifest, settings } = await subjectOf(call.services, input)
  const provider = await call.services.sessions.provider(manifest.id)
  const steps: TestStep[] = []
  for await (const step of provider.test(
    settings,
    input.destination ?? manifest.defaultDestination?.(settings),
    call,
  )) {
    steps.push(call.services.redactor.value(step))
    call.report({ type: 'step', step })
  }
  return steps
}

async function subjectOf(
  services: Services,
  { connection, draft }: ParsedInput<'connections.test'>,
): Promise<{ manifest: ProviderManifest; settings: Settings }> {
  if (draft) {
    const manifest = manifestOf(draft.provider)
    return { manifest, settings: services.connections.prepared(manifest, await completeDraft(services, draft)) }
  }
  if (!connection) throw new Failure('invalid-input', 'There is nothing to test.', 'Name a connection.')
  const known = services.connections.find(connection)
  return { manifest: manifestOf(known.provider), settings: await known.loadSettings() }
}
