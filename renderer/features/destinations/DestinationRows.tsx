import { type KeyboardEvent, type ReactNode, useDeferredValue, useId } from 'react'
import type { DestinationList } from '../../../shared/commands/destinations.ts'
import { useCountsVersion } from '../../lib/activity.ts'
import { useNow } from '../../lib/clock.ts'
import { formatDuration, plural } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import { indexAfterKey } from '../../ui/list-keys.ts'
import { useVirtualRows } from '../../ui/use-virtual-rows.ts'
import { findSession, openPlace, useCurrentSession, useSessions } from '../workspace/store.ts'
import { DestinationRow } from './DestinationRow.tsx'

export type Listed = DestinationList['destinations'][number]

interface DestinationRowsProps {
  readonly connection: string
  readonly destinations: readonly Listed[]
  readonly listedAt: number
  readonly onStar: (destination: Listed) => void
}

const ROW_HEIGHT = 46

export function DestinationRows({ connection, destinations, listedAt, onStar }: DestinationRowsProps): ReactNode {
  const id = useId()
  const rows = useVirtualRows({ count: destinations.length, rowHeight: ROW_HEIGHT })
  const sessions = useSessions((state) => state.sessions)
  const current = useCurrentSession()
  const currentIndex = current?.copyOf ? -1 : destinations.findIndex(({ name }) => name === current?.place.destination)

  // Each count is a request to the broker, so only the rows in view get one.
  const inView = useDeferredValue(destinations.slice(rows.first, rows.first + rows.capacity).map(({ name }) => name))
  const statsInput = inView.length > 0 ? { connection, destinations: inView } : undefined
  const readings = useQuery('destinations.stats', statsInput, useCountsVersion())

  function onKeyDown(event: KeyboardEvent): void {
    const selected = destinations[currentIndex]
    if (event.key === 's' && selected && !event.ctrlKey && !event.metaKey) onStar(selected)
    const index = indexAfterKey(event.key, currentIndex, destinations.length, rows.capacity - 2)
    const next = destinations[index ?? -1]
    if (index === undefined || !next) return
    event.preventDefault()
    rows.reveal(index)
    openPlace({ connection, destination: next.name })
  }

  return (
    <>
      <div
        ref={rows.scroller}
        className="scrolling destination-rows"
        role="listbox"
        aria-label="Destinations"
        aria-activedescendant={rows.indexes.includes(currentIndex) ? `${id}-${currentIndex}` : undefined}
        tabIndex={0}
        onScroll={rows.onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: rows.contentHeight }}>
          {rows.indexes.map((index) => {
            const destination = destinations[index] as Listed
            const place = { connection, destination: destination.name }
            return (
              <DestinationRow
                key={destination.name}
                id={`${id}-${index}`}
                top={rows.topOf(index)}
                destination={{
                  ...destination,
                  ...readings.value?.find(({ name }) => name === destination.name)?.stats,
                }}
                session={findSession(sessions, place)}
                selected={index === currentIndex}
                onOpen={() => openPlace(place)}
                onStar={() => onStar(destination)}
              />
            )
          })}
        </div>
      </div>
      <small className="destinations-foot">
        <span>{plural(destinations.length, 'destination')}</span>
        <CountsAge at={readings.value?.[0]?.at ?? listedAt} />
      </small>
    </>
  )
}

function CountsAge({ at }: { readonly at: number }): ReactNode {
  return <span className="numeric">counted {formatDuration((useNow() - at) / 1_000)} ago</span>
}
