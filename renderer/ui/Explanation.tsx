import type { ReactNode } from 'react'

/** One of the core's explanations, with its `quoted paths` set as code. */
export function Explanation({ text }: { readonly text: string }): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: the parts have no other identity
  return text.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))
}
