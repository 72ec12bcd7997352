import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { type CompletionScope, complete, type Suggestion } from './completion.ts'
import { Private } from './Private.tsx'

interface AutocompleteProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  readonly value: string
  readonly suggestions: readonly Suggestion[]
  readonly scope?: CompletionScope
  readonly onChange: (value: string) => void
}

const NONE = -1

export function Autocomplete({ value, suggestions, scope = 'whole', onChange, ...rest }: AutocompleteProps): ReactNode {
  const listId = useId()
  const input = useRef<HTMLInputElement>(null)
  /** Set only while suggestions are wanted. */
  const [caret, setCaret] = useState<number>()
  const [active, setActive] = useState(NONE)
  const completion = caret === undefined ? undefined : complete(value, caret, suggestions, scope)
  const matches = completion?.matches ?? []
  const anchor = `--anchor${listId.replace(/\W/g, '')}`

  function suggestAt(position: number | undefined): void {
    setCaret(position)
    setActive(NONE)
  }

  function accept({ text }: Suggestion): void {
    if (!completion) return
    flushSync(() => onChange(value.slice(0, completion.from) + text + value.slice(completion.to)))
    input.current?.setSelectionRange(completion.from + text.length, completion.from + text.length)
    suggestAt(undefined)
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    const chosen = matches[active]
    if (event.key === 'ArrowDown' && matches.length === 0) suggestAt(event.currentTarget.selectionStart ?? 0)
    else if (event.key === 'ArrowDown') setActive((active + 1) % matches.length)
    else if (event.key === 'ArrowUp' && matches.length > 0) setActive((active > 0 ? active : matches.length) - 1)
    else if (event.key === 'Escape' && matches.length > 0) suggestAt(undefined)
    else if ((event.key === 'Enter' || event.key === 'Tab') && chosen) accept(chosen)
    else {
      if (event.key === 'Enter') suggestAt(undefined)
      return
    }
    event.preventDefault()
  }

  return (
    <>
      <input
        {...rest}
        ref={input}
        role="combobox"
        aria-autocomplete="list"
        aria-expanded={matches.length > 0}
        aria-controls={listId}
        aria-activedescendant={matches[active] && `${listId}-${active}`}
        style={{ anchorName: anchor }}
        value={value}
        onChange={(event) => {
          onChange(event.target.value)
          suggestAt(event.target.selectionStart ?? 0)
        }}
        onClick={(event) => suggestAt(event.currentTarget.selectionStart ?? 0)}
        onBlur={() => suggestAt(undefined)}
        onKeyDown={onKeyDown}
      />
      {matches.length > 0 && (
        <div
          id={listId}
          role="listbox"
          aria-label="Suggestions"
          className="popover suggestions"
          popover="manual"
          style={{ positionAnchor: anchor }}
          ref={(list) => list?.showPopover()}
        >
          {matches.map((match, index) => (
            <div
              key={match.text}
              id={`${listId}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              ref={index === active ? (option) => option?.scrollIntoView({ block: 'nearest' }) : undefined}
              onMouseDown={(event) => {
                // Keeps the focus in the input.
                event.preventDefault()
                accept(match)
              }}
            >
              <code>{match.text}</code>
              <span className="muted clip">{match.detail && <Private>{match.detail}</Private>}</span>
            </div>
          ))}
        </div>
      )}
    </>
  )
}
