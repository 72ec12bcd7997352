import type { ReactNode } from 'react'
import type { SchemaViolation } from '../../../shared/model/capture.ts'
import { Notice } from '../../ui/Notice.tsx'

export function ViolationsNotice({ violations }: { readonly violations: readonly SchemaViolation[] }): ReactNode {
  if (violations.length === 0) return null
  return (
    <Notice
      tone="warning"
      title="Fails the schema"
      points={violations.map(({ path, message }) => `${path}: ${message}`)}
    />
  )
}
