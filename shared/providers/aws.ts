import type { z } from 'zod'
import { httpUrlField, integerField, type TlsSettings, textField } from './fields.ts'

/** A blank field is taken from the AWS CLI's environment and profiles. */
export const awsFields = {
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

export type AwsSettings = z.infer<z.ZodObject<typeof awsFields>> & TlsSettings
