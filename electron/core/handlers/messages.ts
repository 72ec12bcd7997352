import { Failure } from '../../../shared/model/errors.ts'
import { LIMITS } from '../../../shared/model/limits.ts'
import type { HandlersOf } from '../call.ts'
import { act } from '../destinations/act.ts'
import { leaseView } from '../leases/lease.ts'
import { openPlace, statsIfAny } from '../places.ts'
import { hold } from '../reading/hold.ts'
import { look } from '../reading/look.ts'
import { beginRead } from '../reading/read.ts'
import { receiveAndSettle } from '../reading/receive-and-settle.ts'
import { tail } from '../reading/tail.ts'
import { listen, setSubscribed } from '../reading/webhook.ts'
import { deleteRows } from '../transfer/delete.ts'
import { send } from '../transfer/send.ts'

export const messageHandlers: HandlersOf<'messages' | 'webhook'> = {
  async 'messages.peek'(input, call) {
    const read = await beginRead(call, input)
    await look(call, read.opened, read.tally, { picker: read.picker, start: input.start, onMessages: read.put })
    return read.finish()
  },

  async 'messages.receive'(input, call) {
    const read = await beginRead(call, input)
    read.tally.about = (await statsIfAny(call, read.opened)).depth
    if (input.afterwards !== 'hold') {
      await receiveAndSettle(call, read, input)
      return { ...read.finish(), leases: [] }
    }
    await call.services.risks.check(call, read.opened)
    const count = input.max ?? Math.max(1, LIMITS.heldMessages - call.services.leases.heldBy(call.caller).length)
    const leases = await hold(call, read, { ...input, count })
    return { ...read.finish(), leases: leases.map(leaseView) }
  },

  async 'messages.tail'(input, call) {
    const read = await beginRead(call, input)
    await tail(call, read, input)
    return read.finish()
  },

  'messages.send': send,
  'messages.delete': deleteRows,
  'messages.act': act,

  async 'webhook.listen'(input, call) {
    const read = await beginRead(call, input)
    await listen(call, read, input)
    return read.finish()
  },

  async 'webhook.control'({ status, subscribed, ...place }, call) {
    const opened = await openPlace(call, place)
    const listener = call.services.listeners.get(opened.key)
    if (!listener)
      throw new Failure('not-found', `No webhook is listening for ${opened.endpoint.name}.`, 'Start it first.')
    if (status) listener.answer.status = status
    if (subscribed !== undefined) await setSubscribed(call, opened, listener, subscribed)
    return null
  },
}
