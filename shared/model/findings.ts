export interface Finding {
  /** A stable kebab-case name for the check, such as `no-consumer`. */
  readonly check: string
  readonly severity: 'problem' | 'warning'
  readonly title: string
  /** Counts, settings and ids; never a body. */
  readonly evidence: readonly string[]
  readonly nextStep: string
}

export interface SkippedCheck {
  readonly check: string
  readonly reason: string
}

export interface CheckResults {
  readonly findings: readonly Finding[]
  readonly skipped: readonly SkippedCheck[]
}

/** One line of a connection test or a round trip. */
export interface TestStep {
  readonly name: string
  readonly status: 'passed' | 'failed' | 'not-tested'
  readonly detail: string
  /** The likely fix for a failure. */
  readonly hint?: string
}
