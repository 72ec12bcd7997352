import { invalid } from '../common/failures.ts'
import type { Connection } from '../contract.ts'
import type { Broker } from './broker.ts'
import { openExchange, openQueue } from './endpoints.ts'
import { listDestinations } from './list.ts'
import { parseName } from './names.ts'

export function connectionTo(broker: Broker): Connection {
  return {
    list: ({ signal }) => listDestinations(broker, signal),
    async open(destination, _options, { signal }) {
      const { kind, name } = parseName(destination)
      // To AMQP, a blank name means whichever queue the channel declared last.
      if (name.trim() === '' || Buffer.byteLength(name) > 255) {
        throw invalid(`The name of a ${kind} must be 1 to 255 bytes long.`, 'Give the name of an existing one.')
      }
      return (kind === 'queue' ? openQueue : openExchange)(broker, name, signal)
    },
    isBroken: () => broker.link.failure !== undefined,
    close: () => broker.close(),
  }
}
