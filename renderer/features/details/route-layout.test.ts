import { expect, test } from 'vitest'
import { layOutRoutes } from './route-layout.ts'

test('sources lie to the left and targets to the right, even round a retry loop', () => {
  const routes = ['exchange>work', 'work>retry', 'retry>work', 'work>consumer'].map((route) => {
    const [from, to] = route.split('>')
    return { from, to, kind: 'binding' }
  })
  const { nodes, columns, lines } = layOutRoutes('work', routes)
  expect([columns, lines]).toEqual([3, 2])
  expect(['exchange', 'work', 'retry', 'consumer'].map((name) => nodes.get(name).column)).toEqual([0, 1, 2, 2])
})
