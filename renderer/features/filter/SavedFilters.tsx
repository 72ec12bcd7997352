import { Bookmark, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { run } from '../../lib/bridge.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Popover } from '../../ui/Popover.tsx'
import { orToast } from '../../ui/Toasts.tsx'

interface SavedFiltersProps {
  readonly where: string
  readonly onApply: (where: string) => void
}

export function SavedFilters({ where, onApply }: SavedFiltersProps): ReactNode {
  return (
    <Popover label="Saved filters" button={{ icon: Bookmark, tone: 'quiet' }}>
      {(close) => (
        <FilterList
          where={where}
          onApply={(chosen) => {
            close()
            onApply(chosen)
          }}
        />
      )}
    </Popover>
  )
}

function FilterList({ where, onApply }: SavedFiltersProps): ReactNode {
  const { value: filters = [], reload } = useQuery('filters.list', {})
  const [name, setName] = useState('')

  return (
    <Form
      className="stack tight"
      onSubmit={() => {
        void orToast(run('filters.save', { name, where })).then(reload)
        setName('')
      }}
    >
      {filters.map((filter) => (
        <div key={filter.name} className="row">
          <button type="button" className="link clip grow" title={filter.where} onClick={() => onApply(filter.where)}>
            {filter.name}
          </button>
          <IconButton
            label={`Delete ${filter.name}`}
            icon={Trash2}
            onClick={() => orToast(run('filters.delete', { name: filter.name })).then(reload)}
          />
        </div>
      ))}
      {where ? (
        <div className="row">
          <input
            className="grow"
            required
            aria-label="Name for this filter"
            placeholder="Name for this filter"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <Button type="submit">Save</Button>
        </div>
      ) : (
        <small>Type a filter, then come back here to save it.</small>
      )}
    </Form>
  )
}
