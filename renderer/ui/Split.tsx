import type { ReactNode } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'

interface SplitProps {
  /** The layout is remembered under this name. */
  readonly name: string
  readonly firstSize: number | string
  readonly minimums: readonly [number, number]
  readonly children: readonly [ReactNode, ReactNode]
}

export function Split({ name, firstSize, minimums, children }: SplitProps): ReactNode {
  const id = name.replaceAll(' ', '-')
  const layout = useDefaultLayout({ id, storage: localStorage, onlySaveAfterUserInteractions: true })
  return (
    <Group className="split" defaultLayout={layout.defaultLayout} onLayoutChanged={layout.onLayoutChanged}>
      <Panel id={`${id}-first`} className="pane" defaultSize={firstSize} minSize={minimums[0]}>
        {children[0]}
      </Panel>
      <Separator className="split-handle" aria-label={`Resize the ${name}`} />
      <Panel id={`${id}-second`} className="pane" minSize={minimums[1]}>
        {children[1]}
      </Panel>
    </Group>
  )
}
