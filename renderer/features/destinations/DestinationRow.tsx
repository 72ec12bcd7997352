import { Star } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { formatCount, plural } from '../../lib/format.ts'
import { useRunning } from '../../lib/task.ts'
import { Badge } from '../../ui/Badge.tsx'
import { type Capture, isHeld } from '../messages/capture.ts'
import type { Session } from '../workspace/session.ts'
import type { Listed } from './DestinationRows.tsx'
import { depthLabel, kindIcons } from './kinds.ts'

interface DestinationRowProps {
  readonly id: string
  readonly top: number
  readonly destination: Listed
  readonly session?: Session
  readonly selected: boolean
  readonly onOpen: () => void
  readonly onStar: () => void
}

export function DestinationRow({
  id,
  top,
  destination,
  session,
  selected,
  onOpen,
  onStar,
}: DestinationRowProps): ReactNode {
  const { name, starred, depth, inFlight, consumers, badges = [], holdsDeadLetters, deadLetterTo } = destination
  // A name that the broker does not list has only a guessed kind until it is opened.
  const kind = session?.store.getState().view?.kind ?? destination.kind
  const Icon = kindIcons[kind]
  const facts = [
    ...badges,
    inFlight !== undefined && `${formatCount(inFlight)} in flight`,
    consumers !== undefined && plural(consumers, 'consumer'),
  ].filter(Boolean)

  return (
    // biome-ignore lint/a11y: the list has the focus and takes the keys
    <div
      id={id}
      role="option"
      aria-selected={selected}
      className="destination"
      style={{ top }}
      title={deadLetterTo ? `${name}\nDead letters go to ${deadLetterTo}` : name}
      onClick={onOpen}
    >
      <span
        aria-hidden
        className={starred ? 'destination-icon starred' : 'destination-icon'}
        title={starred ? 'Remove the star (S)' : 'Star (S)'}
        onClick={(event) => {
          event.stopPropagation()
          onStar()
        }}
      >
        <Icon />
        <Star />
      </span>
      <span className="clip destination-name">{name}</span>
      <span className="numeric depth" title={depthLabel(kind)}>
        {depth !== undefined && formatCount(depth)}
      </span>
      <small className="row">
        {holdsDeadLetters && <Badge tone={depth ? 'bad' : 'neutral'}>dead letters</Badge>}
        {session && <Activity session={session} />}
        <span className="clip">{facts.join(' · ') || kind}</span>
      </small>
    </div>
  )
}

function Activity({ session }: { readonly session: Session }): ReactNode {
  const reading = useRunning(session.reader.task)
  const halted = useStore(session.reader.task.store, ({ obstacle, problem }) =>
    obstacle ? 'asks you' : problem && 'stopped',
  )
  const capture = useStore(session.store, (state) => state.capture)
  return (
    <>
      {reading && <Badge tone="good">reading</Badge>}
      {halted && <Badge tone="warning">{halted}</Badge>}
      {capture && <Held capture={capture} />}
    </>
  )
}

function Held({ capture }: { readonly capture: Capture }): ReactNode {
  const held = useStore(capture.store, ({ leases }) => leases.filter(isHeld).length)
  return held > 0 && <Badge tone="info">{formatCount(held)} held</Badge>
}
