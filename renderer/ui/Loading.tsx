import { LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'

export function Loading({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <p className="loading" role="status">
      <LoaderCircle aria-hidden className="spin" />
      {children}
    </p>
  )
}
