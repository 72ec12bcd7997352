import { Eye, EyeOff, History, Lock, LockOpen, Menu, Search } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import { perform, shortcutOf } from '../../lib/actions.ts'
import { bridge } from '../../lib/bridge.ts'
import { useNow } from '../../lib/clock.ts'
import { formatCountdown } from '../../lib/format.ts'
import { togglePrivacy, useContentHidden } from '../../lib/privacy.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { ConfirmButton } from '../../ui/ConfirmButton.tsx'
import { setLifted, useSelectedConnection } from '../connections/store.ts'

export function TitleBar(): ReactNode {
  const connection = useSelectedConnection()
  const hidden = useContentHidden()
  return (
    <header className={`title-bar ${connection?.environment ?? ''}`}>
      {bridge.platform !== 'darwin' && (
        <IconButton label="Menu" icon={Menu} onClick={() => bridge.request('menu.show', {})} />
      )}
      <strong className="clip">{connection?.name ?? 'Queuelens'}</strong>
      {connection && <span className="environment">{connection.environment}</span>}
      {connection?.settings.skipTlsVerification && <span className="environment">TLS not verified</span>}
      {connection?.readOnly && <ReadOnlySwitch connection={connection} />}
      <span className="grow" />
      <Button tone="quiet" icon={Search} className="palette-button" onClick={() => perform('palette')}>
        Commands <kbd>{shortcutOf('palette')}</kbd>
      </Button>
      <IconButton label="Deleted messages and audit list" icon={History} onClick={() => perform('history')} />
      <IconButton
        label="Hide message content"
        icon={hidden ? EyeOff : Eye}
        aria-pressed={hidden}
        onClick={togglePrivacy}
      />
    </header>
  )
}

function ReadOnlySwitch({ connection }: { readonly connection: ConnectionView }): ReactNode {
  const liftedFor = (connection.liftedUntil ?? 0) - useNow()
  if (liftedFor > 0) {
    return (
      <Button
        tone="quiet"
        icon={LockOpen}
        title="Make it read-only again"
        onClick={() => setLifted(connection.id, false)}
      >
        <span className="numeric">Writable for {formatCountdown(liftedFor)}</span>
      </Button>
    )
  }
  return (
    <ConfirmButton
      label={`Lift for ${LIMITS.liftMinutes} minutes`}
      button={{ tone: 'quiet', icon: Lock, children: 'Read-only' }}
      consequence={`Messages on ${connection.name} can then be held, sent and deleted.`}
      onConfirm={() => setLifted(connection.id, true)}
    />
  )
}
