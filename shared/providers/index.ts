import type { ProviderManifest } from './manifest.ts'

export const manifests: readonly ProviderManifest[] = []
