import type { CheckResults } from '../../../shared/model/findings.ts'
import { type Found, runChecks } from '../common/checks.ts'
import { type Cluster, EARLIEST, LATEST } from './cluster.ts'
import { type Group, groupsOf, lagOf } from './groups.ts'

function lagWithoutMember(group: Group, ends: readonly number[]): Found[] {
  const lag = lagOf(group, ends)
  if (lag === 0 || group.state !== 'Empty') return []
  return [
    {
      severity: 'problem',
      title: `The group "${group.id}" is behind and has no member`,
      evidence: [`Its lag is ${lag}.`],
      nextStep: 'Start its consumer, or delete the group if it is retired.',
    },
  ]
}

function expiredOffsets({ id, committed }: Group, firsts: readonly number[]): Found[] {
  const evidence = committed
    .filter(({ partition, offset }) => offset < (firsts[partition] ?? 0))
    .map(({ partition, offset }) => `Partition ${partition} begins at ${firsts[partition]}; the group is at ${offset}.`)
  if (evidence.length === 0) return []
  const nextStep = 'Its auto.offset.reset decides where it goes on. Keep records for longer, or consume them sooner.'
  return [{ severity: 'problem', title: `Records were removed before "${id}" read them`, evidence, nextStep }]
}

function openTransactions(stable: readonly number[], ends: readonly number[]): Found[] {
  const evidence = stable.flatMap((offset, partition) =>
    offset < (ends[partition] ?? 0)
      ? [`Partition ${partition} is held at ${offset}, and ends at ${ends[partition]}.`]
      : [],
  )
  if (evidence.length === 0) return []
  const nextStep =
    'If the offset stays the same, find the producer with kafka-transactions.sh, and end its transaction.'
  return [{ severity: 'warning', title: 'An open transaction holds back read_committed consumers', evidence, nextStep }]
}

export async function diagnoseTopic(cluster: Cluster, name: string): Promise<CheckResults> {
  const topic = await cluster.topic(name)
  // In this order, so that a record which arrives in between is not taken for part of a transaction.
  const ends = await cluster.offsetsOf(topic, LATEST, false)
  const stable = await cluster.offsetsOf(topic, LATEST, true)
  const firsts = await cluster.offsetsOf(topic, EARLIEST)
  const groups = groupsOf(cluster, topic)
  return runChecks({
    'lag-without-member': async () => (await groups).flatMap((group) => lagWithoutMember(group, ends)),
    'offset-expired': async () => (await groups).flatMap((group) => expiredOffsets(group, firsts)),
    'open-transaction': () => openTransactions(stable, ends),
  })
}
