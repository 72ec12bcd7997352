import type { LeaseView } from '../../../shared/model/lease.ts'
import type { ActionHandlers } from '../../lib/actions.ts'
import { run } from '../../lib/bridge.ts'
import { plural } from '../../lib/format.ts'
import { copyText } from '../../ui/clipboard.ts'
import { openDialog } from '../../ui/Dialog.tsx'
import { orToast, showToast } from '../../ui/Toasts.tsx'
import { CollectDialog } from '../collections/CollectDialog.tsx'
import { CompareDialog } from '../inspector/CompareDialog.tsx'
import { extend, settle } from '../leases/lease-actions.ts'
import { ExportDialog } from '../transfer/ExportDialog.tsx'
import type { Transfer } from '../transfer/plan.ts'
import { TransferDialog } from '../transfer/TransferDialog.tsx'
import type { CaptureProps } from '../workspace/session.ts'

/** What can be done to `count` selected rows, of which those with the leases `held` are held. */
export function selectionActions(
  { session, capture }: CaptureProps,
  count: number,
  held: readonly LeaseView[],
): ActionHandlers {
  if (count === 0) return {}
  const { place } = session
  const receive = session.store.getState().view?.receive
  const selected = () => ({ selection: capture.selection.asInput(), count })
  const transfer = (verb: Transfer['verb']) => () =>
    openDialog(<TransferDialog transfer={{ verb, place, source: { kind: 'selection', ...selected() } }} />)
  const holding = held.length > 0

  /** A question about these rows must not be answered while others are highlighted. */
  const whileSelected = (work: () => Promise<void>) => async () => {
    const stopWatching = capture.selection.store.subscribe(
      (now, before) => now.rows !== before.rows && session.work.withdraw(),
    )
    await work()
    stopWatching()
  }

  async function copyInput(): Promise<void> {
    const text = await orToast(run('captures.copy', { selection: selected().selection, ...session.presentation() }))
    if (text !== undefined) await copyText(text, plural(count, 'message'))
  }

  async function remove(): Promise<void> {
    const result = await session.work.run('messages.delete', { ...place, selection: selected().selection })
    if (!result) return
    const failed = result.failed > 0 ? `; ${result.failed} could not be deleted` : ''
    showToast({
      tone: failed ? 'bad' : 'good',
      title: `Deleted ${plural(result.deleted, 'message')}${failed}`,
      points: result.notes,
    })
  }

  return {
    acknowledge: holding && whileSelected(() => settle(session, held, 'ack')),
    release: holding && whileSelected(() => settle(session, held, 'release')),
    extend: holding && whileSelected(() => extend(session, held)),
    deadLetter: holding && Boolean(receive?.deadLetterTo) && whileSelected(() => settle(session, held, 'dead-letter')),
    replay: transfer('replay'),
    redrive: receive && transfer('redrive'),
    move: receive && transfer('move'),
    copyInput,
    compare: count === 2 && (() => openDialog(<CompareDialog selection={selected().selection} />)),
    exportRows: () => openDialog(<ExportDialog session={session} selected={selected()} />),
    collect: () => openDialog(<CollectDialog {...selected()} />),
    delete: receive && whileSelected(remove),
  }
}
