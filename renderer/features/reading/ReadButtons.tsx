import { Eye, Hand, Radio, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { LIMITS } from '../../../shared/model/limits.ts'
import { useActions } from '../../lib/actions.ts'
import { useRunning } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { Button } from '../../ui/Button.tsx'
import { Checkbox, NumberField } from '../../ui/fields.tsx'
import { WhereField } from '../filter/WhereField.tsx'
import type { DestinationProps } from '../workspace/session.ts'
import { ReadButton } from './ReadButton.tsx'
import type { ReadCommand } from './read-log.ts'
import type { ReadOptions } from './reader.ts'
import { StartField } from './StartField.tsx'

export function ReadButtons({ session, view }: DestinationProps): ReactNode {
  const { reader } = session
  const running = useRunning(reader.task)
  const [peek, changePeek] = useDraft<ReadOptions<'messages.peek'>>({ max: 100 })
  const [tail, changeTail] = useDraft<ReadOptions<'messages.tail'>>({})
  const [receive, changeReceive] = useDraft<ReadOptions<'messages.receive'>>({
    max: 10,
    visibilitySeconds: view.receive?.defaultSeconds || undefined,
    waitSeconds: 0,
  })

  function read<Name extends ReadCommand>(command: Name, options: ReadOptions<Name>): void {
    session.showTab('messages')
    void reader.read(command, options)
  }
  const startPeek = () => read('messages.peek', peek)
  const startReceive = () => read('messages.receive', receive)
  const startTail = () => read('messages.tail', tail)
  useActions({
    peek: view.peek && !running && startPeek,
    receive: view.receive && !running && startReceive,
    tail: view.tail && !running && startTail,
    stop: running && reader.stop,
  })

  return (
    <>
      <span className="grow" />
      {running && (
        <Button icon={Square} onClick={reader.stop}>
          Stop
        </Button>
      )}
      {view.peek && (
        <ReadButton label="Peek" icon={Eye} primary disabled={running} cost={view.peek.cost} onRead={startPeek}>
          <NumberField label="Most messages" required value={peek.max} onChange={(max) => changePeek({ max })} />
          <WhereField value={peek.where} onChange={(where) => changePeek({ where })} />
          {view.peek.positioned && (
            <StartField defaultLabel="The beginning" value={peek.start} onChange={(start) => changePeek({ start })} />
          )}
        </ReadButton>
      )}
      {view.receive && (
        <ReadButton
          label="Receive"
          icon={Hand}
          disabled={running}
          cost="Other consumers cannot get these messages until you settle them or their time runs out."
          onRead={startReceive}
        >
          <NumberField
            label="Most messages"
            required
            max={LIMITS.heldMessages}
            value={receive.max}
            onChange={(max) => changeReceive({ max })}
          />
          <NumberField
            label={view.receive.timer === 'broker' ? 'Visibility timeout (seconds)' : 'Queuelens hold timer (seconds)'}
            max={view.receive.maxSeconds}
            value={receive.visibilitySeconds}
            onChange={(visibilitySeconds) => changeReceive({ visibilitySeconds })}
          />
          <NumberField
            label="Wait for a first message (seconds)"
            min={0}
            value={receive.waitSeconds}
            onChange={(waitSeconds) => changeReceive({ waitSeconds })}
          />
          <WhereField value={receive.where} onChange={(where) => changeReceive({ where })} />
          <Checkbox
            label="Extend automatically while held"
            value={receive.autoExtend ?? false}
            onChange={(autoExtend) => changeReceive({ autoExtend })}
          />
        </ReadButton>
      )}
      {view.tail && (
        <ReadButton
          label="Tail"
          icon={Radio}
          primary={!view.peek}
          disabled={running}
          cost={view.tail.creates ?? 'Follows live copies. Consumers lose nothing.'}
          onRead={startTail}
        >
          <NumberField
            label="Stop after"
            placeholder="Never"
            value={tail.max}
            onChange={(max) => changeTail({ max })}
          />
          <WhereField value={tail.where} onChange={(where) => changeTail({ where })} />
          {view.tail.positioned && (
            <StartField
              defaultLabel="Where the last tail left off"
              value={tail.start}
              onChange={(start) => changeTail({ start })}
            />
          )}
        </ReadButton>
      )}
    </>
  )
}
