/** Where the trigger input names the topic that a message was published to. */
const SOURCE_PATH = 'destination'

export interface TopicNode {
  /** One level of the name. It is empty between two slashes. */
  readonly label: string
  readonly topic: string
  /** Messages on this topic and below it. */
  count: number
  readonly children: Map<string, TopicNode>
}

export interface TopicTree {
  readonly separator: string
  readonly roots: readonly TopicNode[]
}

export function topicTree(sources: readonly { readonly source: string; readonly count: number }[]): TopicTree {
  const separator = ['/', '.', ':'].find((mark) => sources.some(({ source }) => source.includes(mark))) ?? '/'
  const roots = new Map<string, TopicNode>()
  for (const { source, count } of sources) {
    const labels = source.split(separator)
    let level = roots
    for (const [depth, label] of labels.entries()) {
      const topic = labels.slice(0, depth + 1).join(separator)
      const node = level.get(label) ?? { label, topic, count: 0, children: new Map() }
      node.count += count
      level.set(label, node)
      level = node.children
    }
  }
  return { separator, roots: [...roots.values()] }
}

/** The filter for a topic and all below it. */
export function topicFilter({ topic, children }: TopicNode, separator: string): string {
  const exactly = `${SOURCE_PATH} = ${JSON.stringify(topic)}`
  return children.size === 0 ? exactly : `${exactly} or ${SOURCE_PATH} startswith ${JSON.stringify(topic + separator)}`
}
