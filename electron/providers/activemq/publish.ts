import type { Outgoing } from '../../../shared/model/message.ts'
import { eachAccepted, failed, OK, unconfirmed } from '../common/results.ts'
import type { ItemResult, Publish } from '../contract.ts'
import type { Broker } from './broker.ts'
import { adapt, type SendFrame, toFrame } from './outgoing.ts'

/** Each receipt's deadline starts when its frame is queued, so only this many are queued at once. */
const SEND_WINDOW = 200

export async function sendFrames(
  broker: Broker,
  destination: string,
  frames: readonly SendFrame[],
): Promise<ItemResult[]> {
  const results: ItemResult[] = []
  try {
    const link = await broker.sender(destination)
    for (let start = 0; start < frames.length; start += SEND_WINDOW) {
      const window = frames.slice(start, start + SEND_WINDOW)
      results.push(
        ...(await Promise.all(
          window.map(({ headers, body }) => link.request('SEND', headers, body).then(() => OK, unconfirmed)),
        )),
      )
    }
    return results
  } catch (error) {
    return frames.map(() => failed(error))
  }
}

export function createPublish(broker: Broker, destination: string): Publish {
  return {
    adapt,
    send(batch, { signal }) {
      const accept = (outgoing: Outgoing): SendFrame => {
        signal.throwIfAborted()
        return toFrame(outgoing, destination)
      }
      return eachAccepted(batch, accept, (frames) => sendFrames(broker, destination, frames))
    },
  }
}
