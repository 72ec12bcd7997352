import { type ReactNode, useState } from 'react'
import type { TransferReport } from '../../../shared/commands/transfers.ts'
import { useRunning, useTask } from '../../lib/task.ts'
import { useQuery } from '../../lib/use-query.ts'
import { Button } from '../../ui/Button.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { ProblemNotice } from '../../ui/Notice.tsx'
import { Tabs } from '../../ui/Tabs.tsx'
import { TaskStatus } from '../tasks/TaskStatus.tsx'
import { Report } from '../transfer/Report.tsx'
import { AuditList } from './AuditList.tsx'
import { JournalList } from './JournalList.tsx'

export default function HistoryDialog(): ReactNode {
  const [list, setList] = useState<'journal' | 'audit'>('journal')
  const [report, setReport] = useState<TransferReport>()
  const task = useTask()
  const running = useRunning(task)
  const journal = useQuery('journal.list', {}, running)
  const audit = useQuery('audit.list', {}, running)

  return (
    <Dialog
      wide
      title="History"
      busy={running}
      status={
        <>
          <ProblemNotice problem={journal.problem ?? audit.problem} />
          <TaskStatus task={task} doing="Working" />
          {report && <Report report={report} />}
        </>
      }
      buttons={
        <Button disabled={running} onClick={() => task.run(`${list}.clear`, {})}>
          Clear this list…
        </Button>
      }
    >
      <Tabs
        label="Lists"
        look="segmented"
        current={list}
        onChange={setList}
        tabs={[
          { id: 'journal', label: 'Deleted messages' },
          { id: 'audit', label: 'Audit list' },
        ]}
      />
      {list === 'journal' && journal.value && (
        <JournalList
          entries={journal.value}
          onRestore={async (entry) => setReport(await task.run('journal.restore', { entry }))}
        />
      )}
      {list === 'audit' && audit.value && <AuditList entries={audit.value} />}
    </Dialog>
  )
}
