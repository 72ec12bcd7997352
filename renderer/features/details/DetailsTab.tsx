import type { ReactNode } from 'react'
import type { Place } from '../../../shared/commands/define.ts'
import type { DestinationView } from '../../../shared/commands/destinations.ts'
import { useCountsVersion } from '../../lib/activity.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Loading } from '../../ui/Loading.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { DataTable, Facts } from '../../ui/tables.tsx'
import { LiveCharts } from './LiveCharts.tsx'
import { RouteDiagram } from './RouteDiagram.tsx'
import './details.css'

export function DetailsTab({ place, view }: { readonly place: Place; readonly view: DestinationView }): ReactNode {
  const { value: details, problem, reload } = useQuery('destinations.describe', place, useCountsVersion())
  if (!details && !problem) return <Loading>Reading the settings…</Loading>

  return (
    <Scrolling label="Details" className="page">
      <LiveCharts connection={place.connection} view={view} />
      <ProblemNotice problem={problem} onRetry={reload} />
      {details && details.routes.length > 0 && (
        <RouteDiagram connection={place.connection} name={view.name} routes={details.routes} />
      )}
      {details && (
        <section className="card stack tight">
          <h3>Settings</h3>
          <Facts facts={details.settings.map(({ name, value }) => [name, value])} />
          {details.settings.length === 0 && <p className="muted">The broker gives no settings for this destination.</p>}
        </section>
      )}
      {details?.tables.map(({ title, columns, rows }) => (
        <section key={title} className="card stack tight">
          <h3>{title}</h3>
          {rows.length > 0 ? <DataTable label={title} columns={columns} rows={rows} /> : <p className="muted">None.</p>}
        </section>
      ))}
    </Scrolling>
  )
}
