import type { Route } from '../../../shared/model/destination.ts'

export interface PlacedNode {
  readonly name: string
  readonly column: number
  /** Fractional where a short column is centred beside a long one. */
  readonly line: number
}

export interface RouteLayout {
  readonly nodes: ReadonlyMap<string, PlacedNode>
  readonly columns: number
  readonly lines: number
}

/** Puts sources to the left of `centre` and targets to its right, a column for each hop. */
export function layOutRoutes(centre: string, routes: readonly Route[]): RouteLayout {
  const hops = new Map([[centre, 0]])
  const spread = () => {
    // A Map's iteration also visits what is added during it, which makes this breadth first.
    for (const [name, hop] of hops) {
      for (const { from, to } of routes) {
        if (from === name && !hops.has(to)) hops.set(to, hop + 1)
        if (to === name && !hops.has(from)) hops.set(from, hop - 1)
      }
    }
  }
  spread()
  for (const { from } of routes) {
    if (hops.has(from)) continue
    hops.set(from, 0)
    spread()
  }

  const leftmost = Math.min(...hops.values())
  const columns = Map.groupBy(hops.keys(), (name) => (hops.get(name) ?? 0) - leftmost)
  const lines = Math.max(...columns.values().map((names) => names.length))
  const nodes = [...columns].flatMap(([column, names]) =>
    names.map((name, index) => [name, { name, column, line: index + (lines - names.length) / 2 }] as const),
  )
  return { nodes: new Map(nodes), columns: columns.size, lines }
}
