import type { ReactNode } from 'react'
import type { SavedWatch } from '../../../shared/commands/watches.ts'
import { Button } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Checkbox, TextField } from '../../ui/fields.tsx'
import { Popover } from '../../ui/Popover.tsx'
import { showToast } from '../../ui/Toasts.tsx'
import { PlaceLabel } from '../connections/PlaceLabel.tsx'
import { useConnection } from '../connections/store.ts'
import { saveWatch } from './saved-watches.ts'

interface SaveWatchProps {
  readonly watch: SavedWatch
  /** The saved watch of the same name, which may be on another queue. */
  readonly replaces: SavedWatch | undefined
  readonly onChange: (change: Partial<SavedWatch>) => void
}

export function SaveWatch({ watch, replaces, onChange }: SaveWatchProps): ReactNode {
  const production = useConnection(watch.connection)?.environment === 'production'

  async function save(close: () => void): Promise<void> {
    if (!(await saveWatch(watch))) return
    close()
    showToast({ tone: 'good', title: `Saved ${watch.name}` })
  }

  return (
    <Popover label="Save this watch" button={{ children: 'Save…' }}>
      {(close) => (
        <Form className="stack" onSubmit={() => save(close)}>
          <TextField
            label="Name"
            required
            help={
              replaces && (
                <>
                  Taken by a watch of <PlaceLabel place={replaces} />
                </>
              )
            }
            value={watch.name}
            onChange={(name) => onChange({ name })}
          />
          <Checkbox
            label="Start with the app"
            help={production && 'Not on a production connection.'}
            disabled={production}
            value={watch.startWithApp}
            onChange={(startWithApp) => onChange({ startWithApp })}
          />
          <Button tone="primary" type="submit">
            {replaces ? 'Replace' : 'Save'}
          </Button>
        </Form>
      )}
    </Popover>
  )
}
