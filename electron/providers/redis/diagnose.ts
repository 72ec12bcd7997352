import type { CheckResults } from '../../../shared/model/findings.ts'
import { type Found, runChecks } from '../common/checks.ts'
import type { Stream } from '../common/redis/stream.ts'
import { durationText } from '../common/time.ts'
import type { Evidence } from '../contract.ts'
import type { Group } from './groups.ts'
import { pendingEntries } from './pending.ts'

const USUAL_PROCESSING_SECONDS = 60

export function diagnoseGroups(
  stream: Stream,
  groups: readonly Group[],
  { processingSeconds = USUAL_PROCESSING_SECONDS }: Evidence,
): Promise<CheckResults> {
  const abandoned = async ({ name }: Group): Promise<Found[]> => {
    const oldest = (await pendingEntries(stream, name).next()).value ?? []
    const stale = [...oldest].filter(({ idleMs }) => idleMs > processingSeconds * 1_000)
    if (stale.length === 0) return []
    return [
      {
        severity: 'problem',
        title: `Entries have been pending in the group "${name}" for longer than processing takes`,
        evidence: stale
          .slice(0, 5)
          .map(({ id, consumer, idleMs }) => `${id} has been with ${consumer} for ${durationText(idleMs / 1_000)}.`),
        nextStep: 'Redis never redelivers by itself. Claim them for a live consumer, and let consumers run XAUTOCLAIM.',
      },
    ]
  }
  return runChecks({
    'abandoned-pending': async () => (await Promise.all(groups.map(abandoned))).flat(),
    'lag-without-member': () =>
      groups
        .filter(({ lag, consumers }) => lag && consumers === 0)
        .map(({ name, lag }) => ({
          severity: 'problem',
          title: `The group "${name}" has entries waiting, and no consumer`,
          evidence: [`It is ${lag} behind.`],
          nextStep: 'Start its consumer, or destroy the group if it is no longer used.',
        })),
  })
}
