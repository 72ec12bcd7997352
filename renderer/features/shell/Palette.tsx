import { Command } from 'cmdk'
import { type ReactNode, useState } from 'react'
import { actionIds, actions } from '../../../shared/ipc/actions.ts'
import { perform, shortcutOf, useAvailableActions } from '../../lib/actions.ts'
import { useQuery } from '../../lib/use-query.ts'
import { closeDialog, showModal } from '../../ui/Dialog.tsx'
import { selectConnection, useConnections } from '../connections/store.ts'
import { openPlace } from '../workspace/store.ts'

interface Entry {
  readonly label: string
  readonly shortcut?: string
  readonly act: () => void
}

const SHOWN_PER_GROUP = 50

export default function Palette(): ReactNode {
  const [search, setSearch] = useState('')
  const available = useAvailableActions()
  const { connections, selectedId } = useConnections()
  const listed = useQuery('destinations.list', selectedId ? { connection: selectedId } : undefined).value

  const groups: Record<string, Entry[]> = {
    Commands: actionIds
      .filter((id) => available[id] && id !== 'palette')
      .map((id) => ({ label: actions[id].label, shortcut: shortcutOf(id), act: () => perform(id) })),
    Destinations: (listed?.destinations ?? []).map(({ name }) => ({
      label: name,
      act: () => selectedId && openPlace({ connection: selectedId, destination: name }),
    })),
    Connections: connections.map(({ id, name }) => ({ label: name, act: () => selectConnection(id) })),
  }
  // Whole words, not scattered letters: a loose match could put Purge first.
  const words = search.toLowerCase().split(' ')
  const matches = ({ label }: Entry) => words.every((word) => label.toLowerCase().includes(word))

  return (
    <dialog
      ref={showModal}
      className="dialog palette"
      aria-label="Command palette"
      closedby="any"
      onCancel={closeDialog}
    >
      <Command label="Command or destination" shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          placeholder="Type a command, a destination or a connection"
          value={search}
          onValueChange={setSearch}
        />
        <Command.List>
          <Command.Empty>Nothing matches. Try fewer words.</Command.Empty>
          {Object.entries(groups).map(([heading, entries]) => {
            const shown = entries.filter(matches).slice(0, SHOWN_PER_GROUP)
            if (shown.length === 0) return null
            return (
              <Command.Group key={heading} heading={heading}>
                {shown.map(({ label, shortcut, act }) => (
                  <Command.Item
                    key={label}
                    value={`${heading} ${label}`}
                    onSelect={() => {
                      closeDialog()
                      act()
                    }}
                  >
                    <span className="clip">{label}</span>
                    <kbd>{shortcut}</kbd>
                  </Command.Item>
                ))}
              </Command.Group>
            )
          })}
        </Command.List>
      </Command>
    </dialog>
  )
}
