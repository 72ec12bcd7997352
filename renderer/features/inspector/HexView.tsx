import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { formatCount } from '../../lib/format.ts'
import { useQuery } from '../../lib/use-query.ts'
import { IconButton } from '../../ui/Button.tsx'
import { Editor } from '../../ui/editor/Editor.tsx'
import { hexDump } from './hex-dump.ts'

const PAGE_BYTES = 32_768

export function HexView({ capture, row, size }: { capture: string; row: number; size: number }): ReactNode {
  const [offset, setOffset] = useState(0)
  const base64 = useQuery('captures.bytes', { capture, row, offset, length: PAGE_BYTES }).value ?? ''
  const lastPage = Math.floor((size - 1) / PAGE_BYTES) * PAGE_BYTES

  return (
    <>
      <Editor label="Body" language="plaintext" text={hexDump(Uint8Array.fromBase64(base64), offset)} />
      {lastPage > 0 && (
        <div className="foot-bar path-bar">
          <small className="numeric grow clip">
            Bytes {formatCount(offset)} to {formatCount(Math.min(size, offset + PAGE_BYTES) - 1)}
          </small>
          <IconButton label="First bytes" icon={ChevronFirst} disabled={offset === 0} onClick={() => setOffset(0)} />
          <IconButton
            label="Earlier bytes"
            data-repeats
            icon={ChevronLeft}
            disabled={offset === 0}
            onClick={() => setOffset(offset - PAGE_BYTES)}
          />
          <IconButton
            label="Later bytes"
            data-repeats
            icon={ChevronRight}
            disabled={offset === lastPage}
            onClick={() => setOffset(offset + PAGE_BYTES)}
          />
          <IconButton
            label="Last bytes"
            icon={ChevronLast}
            disabled={offset === lastPage}
            onClick={() => setOffset(lastPage)}
          />
        </div>
      )}
    </>
  )
}
