import type { CommandOutput, ParsedInput } from '../../../shared/commands/index.ts'
import { Failure, toProblem } from '../../../shared/model/errors.ts'
import type { Message } from '../../../shared/model/message.ts'
import type { Call } from '../call.ts'
import { prepareDelete } from '../history/undo.ts'
import { type Opened, openPlace } from '../places.ts'
import { look } from '../reading/look.ts'
import { Picker } from '../reading/picker.ts'
import { Tally } from '../reading/tally.ts'
import { counted } from '../wording.ts'

type ActInput = ParsedInput<'messages.act'>

/** Runs one of a provider's own actions, such as retrying a job, on chosen messages. */
export async function act(input: ActInput, call: Call): Promise<CommandOutput<'messages.act'>> {
  const opened = await openPlace(call, input)
  const { actions = [], name } = opened.endpoint
  const action = actions.find((each) => each.name === input.action)
  if (!action) {
    const known = actions.map((each) => each.name).join(', ') || 'none'
    throw new Failure('invalid-input', `${name} has no action "${input.action}".`, `Its actions are: ${known}.`)
  }
  const messages = await chosenMessages(call, opened, input)
  const keep =
    action.effect === 'destroy'
      ? await prepareDelete(call, opened, { what: counted(messages.length), explicit: false })
      : undefined
  keep?.(messages)

  const found = new Set(messages.map(({ id }) => id))
  const failures = (input.ids ?? []).filter((id) => !found.has(id)).map((id) => `${id}: it is not in ${name}.`)
  let done = 0
  for (const message of messages) {
    if (call.signal.aborted) break
    try {
      await action.run(message, input.values, call)
      call.report({ type: 'count', done: ++done, total: messages.length })
    } catch (error) {
      failures.push(`${message.id ?? message.position}: ${toProblem(error).message}`)
    }
  }
  return { done, failures: call.services.redactor.value(failures) }
}

async function chosenMessages(call: Call, opened: Opened, { selection, ids = [] }: ActInput): Promise<Message[]> {
  const messages: Message[] = []
  if (selection) {
    const { captures } = call.services
    captures.checkSource(captures.get(call.caller, selection.capture), opened)
    for await (const batch of captures.read(call.caller, selection)) messages.push(...batch.messages)
    return messages
  }
  const wanted = new Set<string | undefined>(ids)
  const tally = new Tally(call)
  const picker = new Picker(tally, wanted.size, ({ id }) => wanted.delete(id))
  if (picker.max > 0) await look(call, opened, tally, { picker, onMessages: (found) => messages.push(...found) })
  return messages
}
