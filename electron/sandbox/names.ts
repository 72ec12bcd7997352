export const REGION = 'us-east-1'
/** The emulator checks no credentials, but the SDK needs some to sign with. */
export const CREDENTIALS = { accessKeyId: 'sandbox', secretAccessKey: 'not-checked-by-the-emulator' }

export const REGISTRATIONS = 'hack-it-up-registrations'
export const DEAD_LETTERS = `${REGISTRATIONS}-dlq`
export const CHECK_INS = 'hack-it-up-check-ins.fifo'
export const TOPIC = 'hack-it-up-events'
