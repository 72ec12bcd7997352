import { config } from 'zod'

// Otherwise zod probes for `eval`, which the content security policy reports as a violation.
config({ jitless: true })
