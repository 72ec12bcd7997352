import type { ReactNode } from 'react'
import type { Place } from '../../../shared/commands/define.ts'
import { EnvironmentBadge } from './EnvironmentBadge.tsx'
import { useConnection } from './store.ts'

export function PlaceLabel({ place }: { readonly place: Place }): ReactNode {
  const connection = useConnection(place.connection)
  return (
    <>
      {place.destination} on {connection?.name ?? place.connection}{' '}
      {connection && <EnvironmentBadge environment={connection.environment} />}
    </>
  )
}
