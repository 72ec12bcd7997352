import type { ReactNode } from 'react'
import { HIDDEN, useContentHidden } from '../lib/privacy.ts'

/** Message content. With the privacy switch on it is not drawn at all, since a blur can be read back. */
export function Private({ children }: { readonly children: ReactNode }): ReactNode {
  return useContentHidden() ? <span className="muted">{HIDDEN}</span> : children
}
