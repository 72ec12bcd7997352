import type { Place, Selection } from '../../../shared/commands/define.ts'
import type { CommandInput } from '../../../shared/commands/index.ts'
import type { Edit } from '../../../shared/commands/transfers.ts'

export type Source =
  | { readonly kind: 'destination'; readonly handOver: boolean }
  | { readonly kind: 'selection'; readonly selection: Selection; readonly count: number }
  | { readonly kind: 'file'; readonly file: string }
  | { readonly kind: 'collection'; readonly collection: string }

export interface Transfer {
  readonly verb: 'move' | 'copy' | 'redrive' | 'replay'
  /** Where the messages are; for a replay, the target to suggest. */
  readonly place: Place
  readonly source: Source
}

export interface TransferOptions {
  /** A redrive with no destination returns each message to its origin. */
  readonly target: Place
  readonly edit: Edit
  readonly where?: string
  readonly max?: number
  readonly perSecond?: number
  readonly repeat?: number
  readonly keepSpacing?: boolean
  readonly keepEnvelope?: boolean
  readonly handOver?: boolean
}

type TransferCommand = `transfer.${Transfer['verb']}`
export type Plan = { [Name in TransferCommand]: { name: Name; input: CommandInput<Name> } }[TransferCommand]

export function hasEdit({ content, set }: Edit): boolean {
  return content !== undefined || set.length > 0
}

/** The command that carries out what the dialog shows. */
export function planTransfer({ verb, place, source }: Transfer, options: TransferOptions, dryRun: boolean): Plan {
  const { target, where, max, perSecond, repeat, keepSpacing, keepEnvelope, handOver } = options
  const edit = hasEdit(options.edit) ? options.edit : undefined
  const common = {
    where,
    max,
    perSecond,
    dryRun,
    selection: source.kind === 'selection' ? source.selection : undefined,
  }

  switch (verb) {
    case 'move':
      return { name: 'transfer.move', input: { ...place, ...common, target, handOver } }
    case 'copy':
      return { name: 'transfer.copy', input: { ...place, ...common, target } }
    case 'redrive':
      return {
        name: 'transfer.redrive',
        input: { ...place, ...common, target: target.destination ? target : undefined, edit, handOver },
      }
    case 'replay': {
      const file = source.kind === 'file' ? source.file : undefined
      const collection = source.kind === 'collection' ? source.collection : undefined
      return {
        name: 'transfer.replay',
        input: { ...target, ...common, file, collection, edit, repeat, keepSpacing, keepEnvelope },
      }
    }
  }
}
