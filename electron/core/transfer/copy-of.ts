import { toProblem } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Adapted } from '../../providers/contract.ts'
import type { Editor } from '../payload/edit.ts'
import { Inspected, type Lens } from '../payload/inspected.ts'
import { publishedMessage } from '../payload/layers/envelopes.ts'
import { capability, type Opened } from '../places.ts'

const UNWRAPPED = 'The message inside each envelope is sent, with its attributes, since the topic wraps it again.'

export interface CopyRules {
  readonly editor?: Editor
  readonly keepEnvelope?: boolean
  onEdit?(before: string, after: string): void
  onNote?(text: string): void
}

/** What the target would be sent for a message, or why it cannot take it. `number` counts the copies from 1. */
export function copyOf(original: Message, lens: Lens, target: Opened, number: number, rules: CopyRules): Adapted {
  if (original.unreadable) {
    const hint = 'Use a client that speaks the broker’s own protocol for it.'
    return {
      ok: false,
      error: { code: 'unsupported', message: `A copy would lose its payload: ${original.unreadable}`, hint },
    }
  }
  const publish = capability(target, 'publish')
  try {
    let message = original
    if (rules.editor) {
      const edited = rules.editor(new Inspected(message, lens), number)
      rules.onEdit?.(edited.before, edited.after)
      message = edited.message
    }
    if (
      publish.wrapsIn &&
      !rules.keepEnvelope &&
      new Inspected(message, lens).decoded.layers[0]?.name === publish.wrapsIn
    ) {
      rules.onNote?.(UNWRAPPED)
      message = publishedMessage(message)
    }
    const copy = publish.adapt(message, lens.provider)
    if (copy.ok && copy.note) rules.onNote?.(copy.note)
    return copy
  } catch (error) {
    return { ok: false, error: toProblem(error) }
  }
}
