import { activeMqManifest } from './activemq.ts'
import type { ProviderManifest } from './manifest.ts'
import { rabbitMqManifest } from './rabbitmq.ts'
import { snsManifest } from './sns.ts'
import { sqsManifest } from './sqs.ts'

export const manifests: readonly ProviderManifest[] = [sqsManifest, snsManifest, rabbitMqManifest, activeMqManifest]
