export interface WebhookRequest {
  readonly at: number
  /** The notification's type, or `custom` for a sender admitted by the webhook secret. */
  readonly type: string
  readonly accepted: boolean
  readonly verdict: string
  readonly status: number
}

export type SubscriptionState = 'none' | 'pending' | 'confirmed'
