import type { ReactNode } from 'react'
import { OptionalTextField } from '../../ui/fields.tsx'

interface WhereFieldProps {
  readonly value: string | undefined
  readonly onChange: (where: string | undefined) => void
}

export function WhereField(props: WhereFieldProps): ReactNode {
  return <OptionalTextField label="Only those that match" className="mono" placeholder="Any message" {...props} />
}
