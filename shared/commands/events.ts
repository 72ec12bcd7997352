import { z } from 'zod'
import type { TestStep } from '../model/findings.ts'
import type { Gap } from '../model/message.ts'
import type { SubscriptionState, WebhookRequest } from '../model/webhook.ts'
import type { Tick } from './watches.ts'

/** The user's answers to the questions of earlier `needs-consent` errors. Send the same command again with them. */
export const consentSchema = z.object({
  risk: z.boolean().optional(),
  /** The points of the `confirm` questions that the user has seen and agreed to. */
  agreed: z.array(z.string()).optional(),
  /** A yes to any `confirm` question, given beforehand, as by `--yes`. */
  confirmed: z.boolean().optional(),
  typedName: z.string().optional(),
})
export type Consent = z.infer<typeof consentSchema>

/** What a running command tells its caller. Counts come at most ten times a second. */
export type Progress =
  | { readonly type: 'count'; readonly done: number; readonly total?: number; readonly matched?: number }
  | { readonly type: 'note'; readonly text: string }
  | { readonly type: 'step'; readonly step: TestStep }
  | { readonly type: 'gap'; readonly gap: Gap }
  /** A tail or webhook is ready, at first and after each reconnect. */
  | { readonly type: 'listening'; readonly url?: string }
  | { readonly type: 'request'; readonly request: WebhookRequest }
  | { readonly type: 'subscription'; readonly state: SubscriptionState }
  | { readonly type: 'tick'; readonly tick: Tick }

/** What changed in the core, whoever changed it. Each comes at most ten times a second for one capture. */
export type CoreEvent =
  /** Rows were added, or their marks or leases changed: read the visible page and the leases again. */
  | { readonly type: 'capture'; readonly capture: string; readonly total: number; readonly matched: number }
  | { readonly type: 'connections' }
