import { X } from 'lucide-react'
import { type ReactNode, Suspense, useId } from 'react'
import { create } from 'zustand'
import { Button, IconButton } from './Button.tsx'
import { Form } from './Form.tsx'

const useDialog = create<{ dialog: ReactNode; serial: number }>(() => ({ dialog: null, serial: 0 }))

/** Shows one dialog at a time, in place of any other. */
export function openDialog(dialog: ReactNode): void {
  useDialog.setState(({ serial }) => ({ dialog, serial: serial + 1 }))
}

export function closeDialog(): void {
  // Closing it natively returns the focus to where it was.
  document.querySelector('dialog')?.close()
  useDialog.setState({ dialog: null })
}

export function DialogHost(): ReactNode {
  const { dialog, serial } = useDialog()
  return <Suspense key={serial}>{dialog}</Suspense>
}

export function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal()
  dialog?.querySelector<HTMLElement>('.dialog-body :is(input, select):enabled')?.focus()
}

export interface DialogProps {
  readonly title: string
  readonly subtitle?: ReactNode
  readonly wide?: boolean
  /** Work is running that a stray Escape must not cancel. */
  readonly busy?: boolean
  /** Questions, progress and results, which stay in view however far the body is scrolled. */
  readonly status?: ReactNode
  readonly buttons?: ReactNode
  readonly onSubmit?: () => void
  readonly children?: ReactNode
}

export function Dialog({ title, subtitle, wide, busy, status, buttons, onSubmit, children }: DialogProps): ReactNode {
  const id = useId()
  return (
    <dialog
      ref={showModal}
      className={wide ? 'dialog wide' : 'dialog'}
      aria-labelledby={id}
      closedby={busy ? 'none' : 'closerequest'}
      onCancel={closeDialog}
    >
      <Form onSubmit={() => busy || onSubmit?.()}>
        <div className="dialog-head">
          <div className="grow">
            <h2 id={id}>{title}</h2>
            {subtitle && <p className="muted">{subtitle}</p>}
          </div>
          <IconButton label="Close dialog" icon={X} disabled={busy} onClick={closeDialog} />
        </div>
        <div className="dialog-body">{children}</div>
        <div className="dialog-status">{status}</div>
        <div className="dialog-foot">
          <Button disabled={busy} onClick={closeDialog}>
            Close
          </Button>
          <span className="grow" />
          {buttons}
        </div>
      </Form>
    </dialog>
  )
}
