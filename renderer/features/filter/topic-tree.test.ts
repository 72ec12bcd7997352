import { expect, test } from 'vitest'
import { topicFilter, topicTree } from './topic-tree.ts'

test('topics that differ only in their slashes stay apart', () => {
  const { roots, separator } = topicTree(
    ['/yard/gate', 'yard/gate', 'yard//gate'].map((source) => ({ source, count: 2 })),
  )
  const leaves = (node) => (node.children.size ? [...node.children.values()].flatMap(leaves) : node.topic)
  expect(roots.flatMap(leaves)).toEqual(['/yard/gate', 'yard/gate', 'yard//gate'])
  expect(roots.map(({ count }) => count)).toEqual([2, 4])
  expect(topicFilter(roots[1], separator)).toBe('destination = "yard" or destination startswith "yard/"')
})
