import { CircleCheck, CircleDashed, CircleX } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { CommandInput } from '../../../shared/commands/index.ts'
import type { TestStep } from '../../../shared/model/findings.ts'
import { type Task, useTask } from '../../lib/task.ts'

type TestCommand = 'connections.test' | 'connections.roundTrip'

interface StepsRun {
  readonly task: Task
  readonly steps: readonly TestStep[]
  run<Name extends TestCommand>(name: Name, input: CommandInput<Name>): Promise<void>
}

export function useSteps(): StepsRun {
  const task = useTask()
  const [steps, setSteps] = useState<readonly TestStep[]>([])
  return {
    task,
    steps,
    async run(name, input) {
      setSteps([])
      const all = await task.run(name, input, (progress) => {
        if (progress.type === 'step') setSteps((earlier) => [...earlier, progress.step])
      })
      if (all) setSteps(all)
    },
  }
}

const looks = {
  passed: { Icon: CircleCheck, tone: 'good', word: 'passed' },
  failed: { Icon: CircleX, tone: 'bad', word: 'failed' },
  'not-tested': { Icon: CircleDashed, tone: 'neutral', word: 'not tested' },
}

export function Steps({ steps }: { readonly steps: readonly TestStep[] }): ReactNode {
  if (steps.length === 0) return null
  return (
    <ol className="steps" aria-label="Test steps">
      {steps.map(({ name, status, detail, hint }) => {
        const { Icon, tone, word } = looks[status]
        return (
          <li key={name} className={`tone-${tone}`}>
            <Icon aria-hidden />
            <strong>{name}</strong>
            <span className="verdict">{word}</span>
            <span>
              {detail} {hint && <strong>{hint}</strong>}
            </span>
          </li>
        )
      })}
    </ol>
  )
}
