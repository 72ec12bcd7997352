import { type ReactNode, useState } from 'react'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import { fileName, plural } from '../../lib/format.ts'
import { useRunning, useTask } from '../../lib/task.ts'
import { useDraft } from '../../lib/use-draft.ts'
import { Button } from '../../ui/Button.tsx'
import { closeDialog, Dialog } from '../../ui/Dialog.tsx'
import { PlaceLabel } from '../connections/PlaceLabel.tsx'
import { PlacePicker } from '../destinations/PlacePicker.tsx'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import { openPlace } from '../workspace/store.ts'
import { EditFields } from './EditFields.tsx'
import { ChoiceFields, PaceFields } from './OptionFields.tsx'
import { Previews } from './Previews.tsx'
import { hasEdit, planTransfer, type Transfer, type TransferOptions } from './plan.ts'
import { Report } from './Report.tsx'

const WORDS = {
  move: { label: 'Move', doing: 'Moving' },
  copy: { label: 'Copy', doing: 'Copying' },
  redrive: { label: 'Redrive', doing: 'Redriving' },
  replay: { label: 'Replay', doing: 'Sending' },
}

export function TransferDialog({ transfer }: { readonly transfer: Transfer }): ReactNode {
  const { verb, place, source } = transfer
  const task = useTask()
  const [options, changeOptions] = useDraft<TransferOptions>(
    {
      target: verb === 'replay' ? place : { ...place, destination: '' },
      edit: { set: [] },
    },
    task,
  )
  const [report, setReport] = useState<TransferReport>()
  const running = useRunning(task)
  const label = source.kind === 'file' ? 'Import' : WORDS[verb].label
  const editable = verb === 'replay' || verb === 'redrive'
  // Messages came from this connection, so on any other a blank destination would not mean what it says.
  const mayReturn = verb === 'redrive' && options.target.connection === place.connection
  const finished = report && !report.dryRun
  // An edit is seen as a diff before it goes.
  const needsPreview = hasEdit(options.edit) && !report?.dryRun

  function change(changed: Partial<TransferOptions>): void {
    setReport(undefined)
    changeOptions(changed)
  }

  async function start(dryRun: boolean): Promise<void> {
    setReport(undefined)
    const { name, input } = planTransfer(transfer, options, dryRun)
    setReport(await task.run(name, input))
  }

  function peekAgain(): void {
    closeDialog()
    const session = openPlace(place)
    session.showTab('messages')
    void session.reader.read('messages.peek', { max: 1_000 })
  }

  return (
    <Dialog
      wide={editable}
      title={`${label} ${describe(transfer)}`}
      subtitle={
        (source.kind === 'selection' || source.kind === 'destination') && (
          <>
            From <PlaceLabel place={place} />
          </>
        )
      }
      busy={running}
      onSubmit={() => finished || start(needsPreview)}
      status={
        <>
          <TaskStatus task={task} doing={WORDS[verb].doing} />
          {report && <Report report={report} />}
        </>
      }
      buttons={
        finished ? (
          <>
            <Button onClick={() => setReport(undefined)}>Start over</Button>
            {verb === 'redrive' && report.sent > 0 && <Button onClick={peekAgain}>Peek for any that died again</Button>}
          </>
        ) : (
          <>
            {!needsPreview && (
              <Button disabled={running} onClick={(event) => event.currentTarget.form?.reportValidity() && start(true)}>
                Dry run
              </Button>
            )}
            <Button tone="primary" type="submit" disabled={running}>
              {needsPreview ? 'Preview the change' : label}
            </Button>
          </>
        )
      }
    >
      <fieldset className="stack" disabled={running}>
        <PlacePicker
          label="Target"
          blank={mayReturn ? 'Where each message came from' : undefined}
          place={options.target}
          onChange={(target) => change({ target })}
        />
        {source.kind !== 'selection' && <ChoiceFields options={options} onChange={change} />}
        {editable && <EditFields source={source} edit={options.edit} onChange={(edit) => change({ edit })} />}
        <PaceFields transfer={transfer} options={options} onChange={change} />
      </fieldset>
      {report?.dryRun && <Previews previews={report.previews} />}
    </Dialog>
  )
}

function describe({ source }: Transfer): string {
  switch (source.kind) {
    case 'selection':
      return plural(source.count, 'message')
    case 'file':
      return fileName(source.file)
    case 'collection':
      return source.collection
    case 'destination':
      return 'messages'
  }
}
