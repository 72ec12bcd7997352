import { Library } from 'lucide-react'
import type { ReactNode } from 'react'
import { bridge, run } from '../../lib/bridge.ts'
import { fileName, formatCount, formatTime, localZone } from '../../lib/format.ts'
import { useTask } from '../../lib/task.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/Button.tsx'
import { ConfirmButton } from '../../ui/ConfirmButton.tsx'
import { Dialog, openDialog } from '../../ui/Dialog.tsx'
import { Empty } from '../../ui/Empty.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { orToast, showToast } from '../../ui/Toasts.tsx'
import { DataTable } from '../../ui/tables.tsx'
import { useConnections } from '../connections/store.ts'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import { TransferDialog } from '../transfer/TransferDialog.tsx'
import { currentSession } from '../workspace/store.ts'

export default function CollectionsDialog(): ReactNode {
  const { value: collections, problem, reload } = useQuery('collections.list', {})
  const task = useTask()

  async function addFromFile(): Promise<void> {
    const file = await bridge.request('file.choose', { title: 'Add a collection' })
    const name = file && fileName(file).replace(/\.\w+$/, '')
    if (file && name) await task.run('collections.save', { name, file }).then(reload)
  }

  const rows = collections?.map(({ name, count, savedAt }) => [
    name,
    formatCount(count),
    formatTime(savedAt),
    <div key={name} className="row">
      <Button onClick={() => replay(name)}>Replay…</Button>
      <Button onClick={() => share(name)}>Share…</Button>
      <ConfirmButton
        label="Delete"
        consequence={`${name} is removed from this computer.`}
        onConfirm={() => task.run('collections.delete', { name }).then(reload)}
      />
    </div>,
  ])

  return (
    <Dialog
      wide
      title="Collections"
      status={
        <>
          <ProblemNotice problem={problem} />
          <TaskStatus task={task} doing="Working" />
        </>
      }
      buttons={<Button onClick={addFromFile}>Add from a file…</Button>}
    >
      {rows?.length === 0 ? (
        <Empty icon={Library} title="No collections yet">
          Select messages and choose Save as a collection, or add a teammate's file.
        </Empty>
      ) : (
        <DataTable label="Collections" columns={['Name', 'Messages', `Saved (${localZone})`, '']} rows={rows ?? []} />
      )}
    </Dialog>
  )
}

function replay(collection: string): void {
  const { selectedId, connections } = useConnections.getState()
  const place = currentSession()?.place ?? { connection: selectedId ?? connections[0]?.id ?? '', destination: '' }
  openDialog(<TransferDialog transfer={{ verb: 'replay', place, source: { kind: 'collection', collection } }} />)
}

async function share(name: string): Promise<void> {
  const file = await bridge.request('file.chooseTarget', { title: `Share ${name}`, suggestedName: `${name}.ndjson` })
  if (file && (await orToast(run('collections.share', { name, file }))) === null) {
    showToast({ tone: 'good', title: `Saved ${name} to a file` })
  }
}
