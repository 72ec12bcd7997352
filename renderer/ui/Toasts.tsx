import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { Result } from '../../shared/model/errors.ts'
import type { Tone } from './Badge.tsx'
import { Notice } from './Notice.tsx'

interface Toast {
  readonly tone: Tone
  readonly title: string
  readonly points?: readonly string[]
}

const SHOWN_MS = 4_000
const useToast = create<{ toast?: Toast }>(() => ({}))
const dismiss = () => useToast.setState({ toast: undefined })

/** Plain good news goes by itself; anything that needs reading stays until it is dismissed. */
export function showToast(toast: Toast): void {
  useToast.setState({ toast })
  if (toast.tone !== 'good' || toast.points?.length) return
  setTimeout(() => useToast.getState().toast === toast && dismiss(), SHOWN_MS)
}

/** For a small local command with no place of its own to show a failure. */
export async function orToast<Value>(pending: Promise<Result<Value> | null>): Promise<Value | undefined> {
  const result = await pending
  if (result?.ok) return result.value
  if (result) showToast({ tone: 'bad', title: result.error.message, points: [result.error.hint] })
  return undefined
}

export function ToastHost(): ReactNode {
  const { toast } = useToast()
  if (!toast) return null
  return (
    // As a popover it is drawn above an open dialog.
    <div className="toast" popover="manual" ref={(element) => element?.showPopover()}>
      <Notice {...toast} onDismiss={dismiss} />
    </div>
  )
}
