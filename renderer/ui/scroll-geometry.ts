/** Chromium caps an element at about 33 million device pixels, which is a quarter of that on a zoomed, dense screen. */
const MAX_CONTENT_HEIGHT = 8_000_000

export interface ScrollGeometry {
  /** The height to give the scrolled element. */
  readonly contentHeight: number
  /** How many pixels of rows go by for one pixel of scrolling: 1 until the rows outgrow the cap. */
  readonly scale: number
  /** How far the rows can be scrolled, in their own pixels. */
  readonly maxOffset: number
}

export function scrollGeometry(count: number, rowHeight: number, viewportHeight: number): ScrollGeometry {
  const rowsHeight = count * rowHeight
  const contentHeight = Math.min(rowsHeight, MAX_CONTENT_HEIGHT)
  const maxOffset = Math.max(0, rowsHeight - viewportHeight)
  return {
    contentHeight,
    maxOffset,
    scale: rowsHeight > contentHeight ? maxOffset / (contentHeight - viewportHeight) : 1,
  }
}

/** The offset nearest to `offset` at which the whole of a row shows. */
export function offsetShowing(index: number, offset: number, rowHeight: number, viewportHeight: number): number {
  return Math.min(index * rowHeight, Math.max(offset, (index + 1) * rowHeight - viewportHeight))
}
