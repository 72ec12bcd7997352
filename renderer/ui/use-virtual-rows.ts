import { type RefObject, useLayoutEffect, useRef, useState } from 'react'
import { offsetShowing, scrollGeometry } from './scroll-geometry.ts'

interface VirtualRowsOptions {
  readonly count: number
  readonly rowHeight: number
  /** The height of a sticky heading inside the scroller. */
  readonly headHeight?: number
  /** Stays at the end as rows arrive. */
  readonly pinned?: boolean
  readonly onUserScroll?: (atEnd: boolean) => void
}

export interface VirtualRows {
  readonly scroller: RefObject<HTMLDivElement | null>
  readonly contentHeight: number
  /** The indexes in view. */
  readonly indexes: readonly number[]
  readonly first: number
  /** How many rows fit. */
  readonly capacity: number
  /** Where a row goes within the content. */
  topOf(index: number): number
  onScroll(): void
  reveal(index: number): void
}

/** Draws only the rows in view, for any number of rows of one height. */
export function useVirtualRows(options: VirtualRowsOptions): VirtualRows {
  const { count, rowHeight, headHeight = 0, pinned = false, onUserScroll } = options
  const scroller = useRef<HTMLDivElement>(null)
  const [height, setHeight] = useState(0)
  const [scrollTop, setScrollTop] = useState(0)
  /** Where we last scrolled to ourselves, to tell that from the user's scrolling. */
  const ownScrollTop = useRef(0)

  const { contentHeight, scale, maxOffset } = scrollGeometry(count, rowHeight, height)
  const maxScrollTop = Math.max(0, contentHeight - height)
  const top = pinned ? maxScrollTop : Math.min(scrollTop, maxScrollTop)
  const offset = Math.min(Math.round(top * scale), maxOffset)
  const first = Math.floor(offset / rowHeight)
  const capacity = Math.ceil(height / rowHeight) + 1

  useLayoutEffect(() => {
    const element = scroller.current
    if (!element) return
    const observer = new ResizeObserver(() => setHeight(Math.max(0, element.clientHeight - headHeight)))
    observer.observe(element)
    return () => observer.disconnect()
  }, [headHeight])

  useLayoutEffect(() => {
    if (!pinned || !scroller.current) return
    scroller.current.scrollTop = maxScrollTop
    ownScrollTop.current = scroller.current.scrollTop
    setScrollTop(ownScrollTop.current)
  }, [pinned, maxScrollTop])

  // A few rows beyond each edge hide the moment between the browser's scroll and our drawing.
  const from = Math.max(0, first - 4)
  const to = Math.min(count, first + capacity + 4)

  return {
    scroller,
    contentHeight,
    first,
    capacity,
    indexes: Array.from({ length: Math.max(0, to - from) }, (_, step) => from + step),
    topOf: (index) => top + index * rowHeight - offset,
    onScroll() {
      const position = scroller.current?.scrollTop ?? 0
      setScrollTop(position)
      if (position !== ownScrollTop.current) onUserScroll?.(position >= maxScrollTop - 1)
    },
    reveal(index) {
      const wanted = offsetShowing(index, offset, rowHeight, height)
      if (wanted !== offset)
        scroller.current?.scrollTo({ top: (wanted > offset ? Math.ceil : Math.floor)(wanted / scale) })
    },
  }
}
