import { useMemo, useState } from 'react'
import type { Row } from '../../../shared/model/capture.ts'
import { run } from '../../lib/bridge.ts'
import { latestOnly } from '../../lib/latest-only.ts'
import type { Capture } from './capture.ts'

export interface Page {
  readonly offset: number
  readonly rows: readonly Row[]
}

export interface PageRequest {
  readonly offset: number
  readonly count: number
  readonly columns: readonly string[]
  readonly version: number
}

/** The one stretch of rows that the window keeps, however many the capture has. */
export function usePage(capture: Capture): [Page, (request: PageRequest) => void] {
  const [page, setPage] = useState<Page>({ offset: 0, rows: [] })
  const load = useMemo(
    () =>
      latestOnly(async ({ offset, count, columns }: PageRequest) => {
        const result = await run('captures.rows', { capture: capture.id, offset, count, columns: [...columns] })
        if (!result.ok) return
        const { rows, cutShort } = result.value
        setPage({ offset, rows })
        if (!capture.store.getState().hasSources && rows.some(({ source }) => source))
          capture.store.setState({ hasSources: true })
        if (cutShort !== capture.store.getState().cutShort) capture.store.setState({ cutShort })
      }),
    [capture],
  )
  return [page, load]
}
