import type { z } from 'zod'
import { PROPERTY } from '../model/message.ts'
import { httpUrlField, integerField, type TlsSettings, textField } from './fields.ts'
import type { SendField } from './manifest.ts'

/** A blank field is taken from the AWS CLI's environment and profiles. */
const accountFields = {
  region: textField({ label: 'Region', placeholder: 'eu-west-1', help: 'Blank follows AWS_REGION or the profile.' }),
  profile: textField({ label: 'AWS profile', help: 'Used when no access key is given. SSO and assumed roles work.' }),
  accessKeyId: textField({ label: 'Access key ID' }),
  secretAccessKey: textField({ label: 'Secret access key', secret: true }),
  sessionToken: textField({ label: 'Session token', help: 'For temporary credentials.', secret: true }),
  endpoint: httpUrlField({
    label: 'Custom endpoint',
    placeholder: 'http://127.0.0.1:4566',
    help: 'For an emulator or a VPC endpoint. Blank follows AWS_ENDPOINT_URL, or else uses AWS.',
  }),
  proxyHost: textField({ label: 'HTTP proxy host', endpoint: true, advanced: true }),
  proxyPort: integerField(1, 65_535, { label: 'HTTP proxy port', endpoint: true, advanced: true }),
}

export type AwsSettings = z.infer<z.ZodObject<typeof accountFields>> & TlsSettings

/** The account's fields, with those that name a destination just after the region. */
export function awsFields<Destination extends z.ZodRawShape>(destination: Destination) {
  const { region, ...signIn } = accountFields
  return { region, ...destination, ...signIn }
}

export function deduplicationField(kind: 'queue' | 'topic'): SendField {
  const help = `FIFO only. Blank uses a fresh one, unless the ${kind} deduplicates by content.`
  return { name: PROPERTY.deduplicationId, label: 'Deduplication ID', type: 'string', help }
}
