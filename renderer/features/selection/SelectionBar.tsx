import { Check, Ellipsis, Repeat2, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { perform, useActions } from '../../lib/actions.ts'
import { formatCount } from '../../lib/format.ts'
import { actionItems } from '../../ui/action-items.ts'
import { Button } from '../../ui/Button.tsx'
import { openDialog } from '../../ui/Dialog.tsx'
import { Menu } from '../../ui/Menu.tsx'
import { isHeld } from '../messages/capture.ts'
import type { CaptureProps } from '../workspace/session.ts'
import { ProviderActionDialog } from './ProviderActionDialog.tsx'
import { selectionActions } from './selection-actions.tsx'
import './selection.css'

export function SelectionBar({ session, capture }: CaptureProps): ReactNode {
  const rows = useStore(capture.selection.store, (state) => state.rows)
  const count = useStore(capture.store, ({ matched }) => (rows === 'all' ? matched : rows.size))
  const leases = useStore(capture.store, (state) => state.leases)
  const view = useStore(session.store, (state) => state.view)
  const allHeld = leases.filter(isHeld)
  // "All" may leave out rows that the filter hides, and their leases with them, so only named rows are settled.
  const held = rows === 'all' ? [] : allHeld.filter(({ row = -1 }) => rows.has(row))
  const handlers = selectionActions({ session, capture }, count, held)
  useActions(handlers)

  const selectAll = (
    <button
      type="button"
      className="link numeric"
      onClick={() => capture.selection.all(capture.store.getState().matched)}
    >
      Select all
    </button>
  )
  if (count === 0) {
    return (
      <div className="foot-bar selection-bar">
        <span className="muted clip">
          Select messages to {allHeld.length > 0 ? 'acknowledge or release' : 'replay, compare or export'} them.
        </span>
        {selectAll}
      </div>
    )
  }

  const providerActions = (view?.actions ?? []).map((action) => ({
    label: `${action.label}…`,
    danger: action.effect === 'destroy',
    onSelect: () =>
      openDialog(
        <ProviderActionDialog
          place={session.place}
          action={action}
          selection={capture.selection.asInput()}
          count={count}
        />,
      ),
  }))

  return (
    <div className="foot-bar selection-bar" role="toolbar" aria-label="Selected messages">
      <strong className="numeric">{formatCount(count)} selected</strong>
      <span className="grow clip select-all">{selectAll}</span>
      {held.length > 0 ? (
        <>
          <Button tone="primary" icon={Check} onClick={() => perform('acknowledge')}>
            Acknowledge
          </Button>
          <Button icon={Undo2} onClick={() => perform('release')}>
            {view?.receive?.releaseScope === 'batch' && allHeld.length > 1
              ? `Release all ${formatCount(allHeld.length)}`
              : 'Release'}
          </Button>
          <Button onClick={() => perform('extend')}>Extend</Button>
        </>
      ) : (
        <Button icon={Repeat2} onClick={() => perform('replay')}>
          Replay…
        </Button>
      )}
      <Menu
        label="More actions"
        button={{ icon: Ellipsis }}
        items={[
          ...actionItems(handlers, ['replay', 'redrive', 'move', 'copyInput', 'compare', 'exportRows', 'collect']),
          ...providerActions,
          ...actionItems(handlers, ['deadLetter', 'delete']),
        ]}
      />
    </div>
  )
}
