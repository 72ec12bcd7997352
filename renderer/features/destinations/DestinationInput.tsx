import type { ComponentProps, ReactNode } from 'react'
import { useQuery } from '../../lib/use-query.ts'
import { Autocomplete } from '../../ui/Autocomplete.tsx'

interface DestinationInputProps extends Omit<ComponentProps<typeof Autocomplete>, 'suggestions'> {
  readonly connection: string
}

/** Suggests what the broker lists, and takes any other name. */
export function DestinationInput({ connection, ...input }: DestinationInputProps): ReactNode {
  const destinations = useQuery('destinations.list', { connection }).value?.destinations ?? []
  return <Autocomplete {...input} suggestions={destinations.map(({ name }) => ({ text: name }))} />
}
