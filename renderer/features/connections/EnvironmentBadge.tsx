import type { ReactNode } from 'react'
import type { Environment } from '../../../shared/model/connection.ts'
import { Badge, type Tone } from '../../ui/Badge.tsx'

const tones: Record<Environment, Tone> = { development: 'good', staging: 'warning', production: 'bad' }

export function EnvironmentBadge({ environment }: { readonly environment: Environment }): ReactNode {
  return <Badge tone={tones[environment]}>{environment}</Badge>
}
