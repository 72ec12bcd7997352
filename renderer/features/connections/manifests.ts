import '../../lib/zod-without-eval.ts'
import { manifests } from '../../../shared/providers/index.ts'
import type { ProviderManifest } from '../../../shared/providers/manifest.ts'

// This brings in zod and every schema, so only lazily loaded code imports it.

export { manifests }

export function manifestOf(provider: string | undefined): ProviderManifest | undefined {
  return manifests.find((manifest) => manifest.id === provider)
}
