import { expect, test } from 'vitest'
import { Redactor, splitUrl } from './redact.ts'

test.each([
  ['amqp://tester:t3st%23a%40b@host:5672/v', 'amqp://tester:••••@host:5672/v'],
  ['amqp://tester:t3st#a@b:c/d%41?@host/v', 'amqp://tester:••••@host/v'],
  ['amqp://tester:123/x@host', 'amqp://tester:••••@host'],
  ['redis://:secret@host', 'redis://:••••@host'],
  ['nats://a-token@host', 'nats://••••@host'],
  ['kafka://u:p@one:9092,two:9092', 'kafka://u:••••@one:9092,two:9092'],
  ['wss://host/@feed?room=1&access_token=abc', 'wss://host/@feed?room=1&access_token=••••'],
  ['amqp://u:p@host?management=http://admin:pw@host:15672', 'amqp://u:••••@host?management=••••'],
  ['amqp://host?management=http://host:15672', 'amqp://host?management=http://host:15672'],
])('%s is masked', (url, masked) => {
  expect(splitUrl(url).masked).toBe(masked)
})

test('a known secret is taken out however it is spelled', () => {
  const redactor = new Redactor()
  redactor.learn('p@ss word')
  expect(redactor.value({ notes: ['p@ss word and p%40ss%20word at amqp://u:other@host'] })).toEqual({
    notes: ['•••• and •••• at amqp://u:••••@host'],
  })
})
