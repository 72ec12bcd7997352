import { type ReactNode, useId } from 'react'
import { create } from 'zustand'
import { useQuery } from '../../lib/use-query.ts'
import { Autocomplete } from '../../ui/Autocomplete.tsx'
import { Explanation } from '../../ui/Explanation.tsx'
import { Notice, ProblemNotice } from '../../ui/Notice.tsx'
import { Private } from '../../ui/Private.tsx'
import type { MessageProps } from './message-props.ts'
import { fromInput } from './path-at.ts'

const useTemplate = create(() => '')
const SHOWN_CHARACTERS = 5_000

export function TemplatePane({ session, capture, message }: MessageProps): ReactNode {
  const id = useId()
  const template = useTemplate()
  const subject = { capture: capture.id, row: message.row, ...session.presentation() }
  const paths = useQuery('captures.paths', subject, message).value ?? []
  const { value: rendered, problem } = useQuery(
    'captures.render',
    template ? { ...subject, template } : undefined,
    message,
  )
  const suggestions = paths.map(({ path, sample }) => ({ text: fromInput(path), detail: sample }))

  return (
    <section className="notices template-pane" aria-label="Template pane">
      <div className="row">
        <label htmlFor={id}>Template</label>
        <Autocomplete
          id={id}
          className="mono grow"
          placeholder="{{input.json.id}}"
          scope="word"
          suggestions={suggestions}
          value={template}
          onChange={(text) => useTemplate.setState(text, true)}
        />
      </div>
      <ProblemNotice problem={problem} />
      {rendered?.text && (
        <output aria-label="Rendered template">
          <pre>
            <Private>{rendered.text.slice(0, SHOWN_CHARACTERS)}</Private>
            {rendered.text.length > SHOWN_CHARACTERS && ' … (shortened)'}
          </pre>
        </output>
      )}
      {rendered?.misses.map(({ expression, explanation }) => (
        <Notice key={expression} tone="warning" title={`Nothing at ${expression}`}>
          <p>
            {/* It may quote the value that the path ran into. */}
            <Private>
              <Explanation text={explanation} />
            </Private>
          </p>
        </Notice>
      ))}
      <Derivation message={message} />
    </section>
  )
}

function Derivation({ message: { derived, parseSteps } }: Pick<MessageProps, 'message'>): ReactNode {
  if (derived.length + parseSteps.length === 0) return null
  return (
    <details>
      <summary>
        {derived.length > 0 ? `Derived by Queuelens: ${derived.join(', ')}` : 'How a handler gets to the content'}
      </summary>
      <ol aria-label="What a handler does">
        {parseSteps.map((step, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a step may repeat
          <li key={index}>
            <Explanation text={step} />
          </li>
        ))}
      </ol>
    </details>
  )
}
