import { RefreshCw } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { useShallow } from 'zustand/shallow'
import type { ConnectionView } from '../../../shared/model/connection.ts'
import { perform, useActions } from '../../lib/actions.ts'
import { noteActivity } from '../../lib/activity.ts'
import { run } from '../../lib/bridge.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button, IconButton } from '../../ui/Button.tsx'
import { Form } from '../../ui/Form.tsx'
import { Loading } from '../../ui/Loading.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { orToast } from '../../ui/Toasts.tsx'
import { manifestOf } from '../connections/manifests.ts'
import { currentSession, openPlace, useSessions } from '../workspace/store.ts'
import { DestinationRows, type Listed } from './DestinationRows.tsx'
import './destinations.css'

export default function DestinationList({ connection }: { readonly connection: ConnectionView }): ReactNode {
  const { id, defaultDestination } = connection
  const [search, setSearch] = useState('')
  const searchBox = useRef<HTMLInputElement>(null)
  const { value: list, problem, reload } = useQuery('destinations.list', { connection: id })
  const manifest = manifestOf(connection.provider)
  const opened = useSessions(
    useShallow(({ sessions }) =>
      sessions.filter(({ place, copyOf }) => place.connection === id && !copyOf).map(({ place }) => place.destination),
    ),
  )
  useActions({ findDestination: () => searchBox.current?.select() })

  useEffect(() => {
    if (defaultDestination && !currentSession()) openPlace({ connection: id, destination: defaultDestination })
  }, [id, defaultDestination])

  const shown = useMemo(() => {
    const listed = list?.destinations ?? []
    const unlisted = opened.filter((name) => !listed.some((destination) => destination.name === name))
    return [...listed, ...unlisted.map((name): Listed => ({ name, kind: 'feed', starred: false }))]
      .filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))
      .sort((a, b) => Number(b.starred) - Number(a.starred))
  }, [list, opened, search])

  function open(destination: string): void {
    openPlace({ connection: id, destination })
    setSearch('')
  }

  async function toggleStar({ name, starred }: Listed): Promise<void> {
    await orToast(run('destinations.configure', { connection: id, destination: name, starred: !starred }))
    reload()
  }

  return (
    <section className="column destinations">
      <div className="side-heading">
        <h2 className="grow">Destinations</h2>
        <IconButton
          label="Refresh destinations"
          icon={RefreshCw}
          onClick={() => {
            reload()
            noteActivity()
          }}
        />
      </div>
      <Form
        className="destination-search"
        onSubmit={() => search && open(shown.length === 1 && shown[0] ? shown[0].name : search)}
      >
        <input
          ref={searchBox}
          type="search"
          aria-label="Find or open by name"
          placeholder="Find or open by name"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        {search && !shown.some(({ name }) => name === search) && (
          <button type="button" className="link clip" onClick={() => open(search)}>
            Open “{search}” by name
          </button>
        )}
        {list?.unlisted && <small>{list.unlisted}</small>}
        {list && shown.length === 0 && <small>{manifest?.destinationHelp}</small>}
      </Form>
      <ProblemNotice problem={problem} onRetry={reload} />
      {problem && (
        <div className="destination-search">
          <Button onClick={() => perform('testConnection')}>Test step by step…</Button>
        </div>
      )}
      {!list && !problem && <Loading>Connecting…</Loading>}
      {list && <DestinationRows connection={id} destinations={shown} listedAt={list.at} onStar={toggleStar} />}
    </section>
  )
}
