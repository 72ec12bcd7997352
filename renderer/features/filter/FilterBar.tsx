import { ChartColumn, FolderTree, LoaderCircle, Search, ShieldAlert, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { useStore } from 'zustand'
import { useActions } from '../../lib/actions.ts'
import { Autocomplete } from '../../ui/Autocomplete.tsx'
import { IconButton } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { ColumnPicker } from '../messages/ColumnPicker.tsx'
import { usePathSuggestions } from '../messages/path-suggestions.ts'
import type { CaptureProps } from '../workspace/session.ts'
import { Histogram } from './Histogram.tsx'
import { SavedFilters } from './SavedFilters.tsx'
import { TopicTree } from './TopicTree.tsx'
import './filter.css'

export function FilterBar({ session, capture }: CaptureProps): ReactNode {
  const view = useStore(capture.store, (state) => state.view)
  const searching = useStore(capture.store, (state) => state.searching)
  const problem = useStore(capture.store, (state) => state.viewProblem)
  const hasSources = useStore(capture.store, (state) => state.hasSources)
  const destination = useStore(session.store, (state) => state.view)
  const paths = usePathSuggestions(capture)
  const form = useRef<HTMLFormElement>(null)
  const [text, setText] = useState(view.where)
  const [panel, setPanel] = useState<'histogram' | 'topics'>()
  const toggle = (name: typeof panel) => ({
    'aria-pressed': panel === name,
    onClick: () => setPanel(panel === name ? undefined : name),
  })

  useEffect(() => setText(view.where), [view.where])
  useActions({ filter: () => form.current?.querySelector('input')?.select() })

  return (
    <>
      <div className="toolbar filter-bar">
        <Form ref={form} className="filter-box" onSubmit={() => capture.setView({ where: text })}>
          {searching ? <LoaderCircle aria-hidden className="spin" /> : <Search aria-hidden />}
          <Autocomplete
            aria-label="Filter"
            placeholder='Text, or json.id = "42", then Enter'
            className="mono"
            scope="word"
            suggestions={paths}
            value={text}
            onChange={(typed) => {
              setText(typed)
              if (typed === '') void capture.setView({ where: '' })
            }}
          />
          {(view.where || view.between) && (
            <IconButton
              label={searching ? 'Cancel the search' : 'Clear the filter'}
              icon={X}
              onClick={capture.clearFilter}
            />
          )}
        </Form>
        <SavedFilters where={text} onApply={(where) => capture.setView({ where })} />
        {(destination?.preferences.schema || view.onlyInvalid) && (
          <IconButton
            label="Only invalid messages"
            icon={ShieldAlert}
            aria-pressed={view.onlyInvalid}
            onClick={() => capture.setView({ onlyInvalid: !view.onlyInvalid })}
          />
        )}
        {hasSources && <IconButton label="Topic tree" icon={FolderTree} {...toggle('topics')} />}
        <IconButton label="Time histogram" icon={ChartColumn} {...toggle('histogram')} />
        {destination && <ColumnPicker session={session} paths={paths} />}
      </div>
      <div className="notices">
        <ProblemNotice problem={problem} />
      </div>
      {panel === 'histogram' && <Histogram capture={capture} />}
      {panel === 'topics' && <TopicTree capture={capture} />}
    </>
  )
}
