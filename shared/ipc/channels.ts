import { z } from 'zod'
import { type CoreEvent, consentSchema, type Progress } from '../commands/events.ts'
import type { Result } from '../model/errors.ts'
import type { ActionId } from './actions.ts'

const title = z.string().max(200)

/** Everything that the page may ask of the main process. */
export const requests = {
  'command.run': z.strictObject({
    id: z.int(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
    consent: consentSchema.optional(),
  }),
  'command.cancel': z.strictObject({ id: z.int() }),
  'file.choose': z.strictObject({ title }),
  'file.chooseTarget': z.strictObject({ title, suggestedName: z.string().max(1_000) }),
  'file.read': z.strictObject({ title, encoding: z.enum(['utf8', 'base64']) }),
  'clipboard.write': z.strictObject({ text: z.string() }),
  'cli.locate': z.strictObject({}),
  'menu.show': z.strictObject({}),
  'menu.enable': z.strictObject({ actions: z.array(z.string()) }),
}

/** A dialog that was dismissed, or a CLI that is not installed, gives null. */
export interface Replies {
  'command.run': Result<unknown>
  'command.cancel': undefined
  'file.choose': string | null
  'file.chooseTarget': string | null
  'file.read': Result<{ readonly name: string; readonly content: string }> | null
  'clipboard.write': undefined
  'cli.locate': string | null
  'menu.show': undefined
  'menu.enable': undefined
}

export type Channel = keyof typeof requests
export type Request<Name extends Channel> = z.infer<(typeof requests)[Name]>

/** Everything that the main process tells the page unasked. */
export type Push =
  | { readonly type: 'progress'; readonly id: number; readonly progress: Progress }
  | { readonly type: 'event'; readonly event: CoreEvent }
  | { readonly type: 'action'; readonly action: ActionId }

/** What the preload script puts at `window.queuelens`. */
export interface Bridge {
  readonly platform: string
  request<Name extends Channel>(channel: Name, payload: Request<Name>): Promise<Replies[Name]>
  onPush(listener: (push: Push) => void): void
}
