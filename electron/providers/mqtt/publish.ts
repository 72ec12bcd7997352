import pMap from 'p-map'
import { errorText, Failure } from '../../../shared/model/errors.ts'
import type { Outgoing } from '../../../shared/model/message.ts'
import { errorCode } from '../common/network-errors.ts'
import { failed, OK, unconfirmed } from '../common/results.ts'
import type { ItemResult, Publish } from '../contract.ts'
import type { Link } from './link.ts'
import { adapt, toPacket } from './outgoing.ts'

const NOT_AUTHORIZED = '135'
/** MQTT 3.1.1 does not say how many may be unconfirmed at once, and this is the usual limit. */
const DEFAULT_WINDOW = 20

async function sendOne(link: Link, opened: string, outgoing: Outgoing): Promise<ItemResult> {
  if (link.life.failure) return failed(link.life.failure)
  try {
    await link.life.answer(link.client.publishAsync(...toPacket(link, opened, outgoing)))
    return OK
  } catch (error) {
    if (error instanceof Failure) return unconfirmed(error)
    const code = errorCode(error) === NOT_AUTHORIZED ? 'forbidden' : 'broker'
    return failed(new Failure(code, errorText(error), "Check the user's ACL for this topic, and the broker's log."))
  }
}

export function topicPublish(link: Link, opened: string): Publish {
  const concurrency = Math.min(link.limits?.receiveMaximum ?? DEFAULT_WINDOW, 1_000)
  return {
    unconfirmed: 'An MQTT broker confirms a message even when nobody subscribes, and then drops it.',
    adapt: (message) => adapt(link, opened, message),
    send: (batch) => pMap(batch, (outgoing) => sendOne(link, opened, outgoing), { concurrency }),
  }
}
