import { type ReactNode, useState } from 'react'
import type { Consent } from '../../../shared/commands/events.ts'
import type { Question } from '../../../shared/model/errors.ts'
import type { Obstacle } from '../../lib/task.ts'
import { Button } from '../../ui/Button.tsx'
import { Notice } from '../../ui/Notice.tsx'

interface ConsentQuestionProps {
  readonly obstacle: Obstacle
  readonly onCancel: () => void
}

const focus = (element: HTMLElement | null) => element?.focus()

export function ConsentQuestion({ obstacle: { problem, retry }, onCancel }: ConsentQuestionProps): ReactNode {
  const [typedName, setTypedName] = useState('')
  const question: Question = problem.question ?? { kind: 'confirm', points: [] }
  const typing = question.kind === 'type-name'
  const answers: Record<Question['kind'], Consent> = {
    risk: { risk: true },
    confirm: { agreed: question.kind === 'confirm' ? [...question.points] : [] },
    'type-name': { typedName },
  }

  return (
    <Notice tone="warning" title={problem.message} points={question.kind === 'risk' ? [] : question.points}>
      {question.kind === 'risk' && (
        <p>
          Delivery limit: <strong>{question.deliveryLimit ?? 'could not be read'}</strong>. Highest receive count seen:{' '}
          <strong>{question.highestSeen ?? 'none yet'}</strong>.
        </p>
      )}
      <div className="row wrap">
        {typing && (
          <input
            ref={focus}
            className="grow"
            aria-label={`Type ${question.name} to confirm`}
            placeholder={`Type ${question.name} to confirm`}
            value={typedName}
            onChange={(event) => setTypedName(event.target.value)}
          />
        )}
        <Button
          tone={question.kind === 'confirm' ? 'primary' : 'danger'}
          disabled={typing && typedName !== question.name}
          onClick={() => retry(answers[question.kind])}
        >
          {question.kind === 'risk' ? 'Accept the risk' : 'Confirm'}
        </Button>
        {/* The safe answer has the focus, so a second Enter agrees to nothing. */}
        <Button ref={typing ? undefined : focus} onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </Notice>
  )
}
