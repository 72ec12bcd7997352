import { Stethoscope } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import type { Diagnosis } from '../../../shared/commands/diagnosis.ts'
import type { CommandInput } from '../../../shared/commands/index.ts'
import { useRunning, useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Autocomplete } from '../../ui/Autocomplete.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { FormAndLog } from '../../ui/FormAndLog.tsx'
import { Checkbox, Field, NumberField, OptionalTextField } from '../../ui/fields.tsx'
import { pathSuggestions } from '../messages/path-suggestions.ts'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import type { DestinationProps } from '../workspace/session.ts'
import { Results } from './Results.tsx'
import './diagnosis.css'

type Clues = Omit<CommandInput<'diagnose.run'>, 'connection' | 'destination'>

export function DiagnosisTab({ session, view }: DestinationProps): ReactNode {
  const capture = useStore(session.store, (state) => state.capture?.id)
  const [clues, change] = useDraft<Clues>({ businessKey: view.preferences.businessKey })
  const [result, setResult] = useState<{ diagnosis: Diagnosis; capture?: string }>()
  const task = useTask()
  const running = useRunning(task)
  const paths = pathSuggestions(useQuery('captures.paths', capture ? { capture } : undefined).value)

  async function diagnose(): Promise<void> {
    if (clues.businessKey !== view.preferences.businessKey)
      await session.configure({ businessKey: clues.businessKey ?? null })
    const diagnosis = await task.run('diagnose.run', { ...session.place, ...clues, capture })
    setResult(diagnosis && { diagnosis, capture })
  }

  const pathField = (name: 'businessKey' | 'sequencePath', label: string, help: string) => (
    <Field label={label} help={help}>
      {(control) => (
        <Autocomplete
          {...control}
          className="mono"
          suggestions={paths}
          value={clues[name] ?? ''}
          onChange={(path) => change({ [name]: path || undefined })}
        />
      )}
    </Field>
  )

  return (
    <FormAndLog
      start={{ label: 'Run the checks', icon: Stethoscope, disabled: running, run: diagnose }}
      log={
        <>
          <div className="notices">
            <TaskStatus task={task} doing="Checking" />
          </div>
          {result && result.capture === capture ? (
            <Results place={session.place} {...result} />
          ) : (
            <Empty icon={Stethoscope} title="Why is a message stuck or repeated?">
              The checks read settings, counts and the messages already in the list. They receive nothing.{' '}
              {!capture && 'Peek first, so that there are messages to look at.'}
            </Empty>
          )}
        </>
      }
    >
      <p className="muted">All of these are optional. Each lets more checks run.</p>
      {pathField('businessKey', 'Business key', 'The path that is unique to one order or registration.')}
      <NumberField
        label="Processing time (seconds)"
        min={0.001}
        step="any"
        help="How long your handler takes over one message."
        value={clues.processingSeconds}
        onChange={(processingSeconds) => change({ processingSeconds })}
      />
      {pathField('sequencePath', 'Sequence number', 'The path of a number that should rise.')}
      <OptionalTextField
        label="Routing key"
        help="One that the producer uses, where keys apply."
        value={clues.routingKey}
        onChange={(routingKey) => change({ routingKey })}
      />
      <Checkbox
        label="Include bodies in the report"
        value={clues.includeBodies ?? false}
        onChange={(includeBodies) => change({ includeBodies })}
      />
    </FormAndLog>
  )
}
