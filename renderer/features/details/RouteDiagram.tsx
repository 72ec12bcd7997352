import type { ReactNode } from 'react'
import type { Route } from '../../../shared/model/destination.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Scrolling } from '../../ui/Scrolling.tsx'
import { openPlace } from '../workspace/store.ts'
import { layOutRoutes, type PlacedNode } from './route-layout.ts'

interface RouteDiagramProps {
  readonly connection: string
  readonly name: string
  readonly routes: readonly Route[]
}

const NODE = { width: 210, height: 34 }
const GAP = { x: 150, y: 16 }

const leftOf = ({ column }: PlacedNode) => column * (NODE.width + GAP.x)
const topOf = ({ line }: PlacedNode) => line * (NODE.height + GAP.y)

export function RouteDiagram({ connection, name, routes }: RouteDiagramProps): ReactNode {
  const listed = useQuery('destinations.list', { connection }).value?.destinations ?? []
  const { nodes, columns, lines } = layOutRoutes(name, routes)
  const size = { width: columns * (NODE.width + GAP.x) - GAP.x, height: lines * (NODE.height + GAP.y) - GAP.y }
  const edges = [...Map.groupBy(routes, ({ from, to }) => JSON.stringify([from, to]))].flatMap(([key, parallel]) => {
    const from = nodes.get(parallel[0]?.from ?? '')
    const to = nodes.get(parallel[0]?.to ?? '')
    return from && to ? { key, parallel, ...edgeBetween(from, to) } : []
  })

  return (
    <section className="card stack tight">
      <h3>Where messages come from and go</h3>
      <Scrolling label="Route diagram" className="routes">
        <div style={size}>
          <svg {...size} aria-hidden="true">
            <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
              <path d="M0 0 8 4 0 8z" />
            </marker>
            {edges.map(({ key, parallel, path }) => (
              <path key={key} className={`edge ${parallel[0]?.kind}`} d={path} markerEnd="url(#arrow)" />
            ))}
          </svg>
          {edges.map(({ key, parallel, middle }) => {
            const label = parallel.map((route) => route.label || route.kind).join(', ')
            return (
              <small
                key={key}
                className="edge-label clip"
                style={middle}
                title={`${parallel[0]?.from} to ${parallel[0]?.to}: ${label}`}
              >
                {label}
              </small>
            )
          })}
          {[...nodes.values()].map((node) => (
            <button
              key={node.name}
              type="button"
              className="route-node clip"
              title={node.name}
              aria-current={node.name === name}
              disabled={node.name === name || !listed.some((destination) => destination.name === node.name)}
              style={{ ...NODE, left: leftOf(node), top: topOf(node) }}
              onClick={() => openPlace({ connection, destination: node.name }).showTab('details')}
            >
              {node.name}
            </button>
          ))}
        </div>
      </Scrolling>
    </section>
  )
}

function edgeBetween(from: PlacedNode, to: PlacedNode): { path: string; middle: { left: number; top: number } } {
  // A route that leads back, as from a retry queue, runs below the one that leads there.
  const forward = to.column > from.column
  const drop = NODE.height * (forward ? 0.5 : 0.95)
  const [x1, y1] = [leftOf(from) + (forward ? NODE.width : 0), topOf(from) + drop]
  const [x2, y2] = [leftOf(to) + (forward ? 0 : NODE.width), topOf(to) + drop]
  const bend = (x1 + x2) / 2
  return { path: `M${x1} ${y1} C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}`, middle: { left: bend, top: (y1 + y2) / 2 } }
}
