import { Failure } from '../../../shared/model/errors.ts'
import type { Message, Start } from '../../../shared/model/message.ts'
import { invalid } from './failures.ts'

export type PartitionStart =
  Exclude<Start, { readonly kind: 'after' }> | { readonly kind: 'after'; readonly position: string }

/** Where one partition begins. Beside a position in another partition, it gives only what is new. */
export function startIn(start: Start, partition: string): PartitionStart {
  if (start.kind === 'after') {
    const position = start.positions[partition]
    return position === undefined ? startIn(start.otherwise, partition) : { kind: 'after', position }
  }
  const isElsewhere = start.kind === 'position' && start.partition !== undefined && start.partition !== partition
  return isElsewhere ? { kind: 'latest' } : start
}

export function requirePartition(start: Start, partitions: readonly string[]): void {
  if (start.kind !== 'position' || start.partition === undefined || partitions.includes(start.partition)) return
  throw invalid(`There is no partition "${start.partition}".`, `Choose among ${partitions.slice(0, 20).join(', ')}.`)
}

export function positionExpired(message: string): Failure {
  return new Failure('position-expired', message, 'Start at the earliest or the latest.')
}

/** A position that counts messages. -1 lies before the first offset, so that an empty log has an anchor too. */
export function countedPosition(position: string, noun: string): number {
  if (/^(-1|\d{1,15})$/.test(position)) return Number(position)
  throw invalid(`"${position}" is not ${noun}.`, 'Give a whole number, zero or more.')
}

/** Stands for a position where the broker names none before its first message. */
export function timeAnchor(at: number): string {
  return `@${at}`
}

export function anchoredTime(position: string): number | undefined {
  return /^@\d+$/.test(position) ? Number(position.slice(1)) : undefined
}

/** Ends after `max` messages, and quietly after an abort. Empty batches are left out. */
export async function* upTo(
  max: number,
  batches: AsyncIterable<Message[]>,
  signal: AbortSignal,
): AsyncIterable<Message[]> {
  let remaining = max
  try {
    for await (const batch of batches) {
      if (batch.length > 0) yield batch.length > remaining ? batch.slice(0, remaining) : batch
      remaining -= batch.length
      if (remaining <= 0 || signal.aborted) return
    }
  } catch (error) {
    if (!signal.aborted) throw error
  }
}
