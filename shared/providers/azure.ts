import { brokerUrlFields, textField } from './fields.ts'

/** A broker's URL and login, or in their place the connection string of the Azure service that speaks its protocol. */
export function urlOrConnectionString(schemes: readonly string[], placeholder: string, service: string) {
  const { url, ...login } = brokerUrlFields(schemes, placeholder)
  return {
    url: url.optional().meta({ ...url.meta() }),
    ...login,
    connectionString: textField({
      label: `${service} connection string`,
      help: 'Takes the place of the URL and the login.',
      placeholder: 'Endpoint=sb://…;SharedAccessKeyName=…;SharedAccessKey=…',
      secret: true,
    }),
  }
}
