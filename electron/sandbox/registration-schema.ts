export const registrationSchema = JSON.stringify(
  {
    title: 'Registration',
    type: 'object',
    required: ['registrationId', 'eventId', 'schemaVersion', 'createdAt', 'attendee'],
    properties: {
      registrationId: { type: 'string', pattern: '^r-[0-9]+$' },
      eventId: { type: 'string', minLength: 1 },
      schemaVersion: { const: 1 },
      createdAt: { type: 'string', format: 'date-time' },
      attendee: { type: 'object', required: ['email'], properties: { email: { type: 'string', format: 'email' } } },
    },
  },
  null,
  2,
)
