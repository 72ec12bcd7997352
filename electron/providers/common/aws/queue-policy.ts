import type { Found } from '../checks.ts'
import { nameInArn, parseArn } from './arn.ts'

type OneOrMany<T> = T | readonly T[]

interface Statement {
  readonly Effect?: string
  readonly Action?: OneOrMany<string>
  readonly Resource?: OneOrMany<string>
  readonly Principal?: string | { readonly Service?: OneOrMany<string>; readonly AWS?: OneOrMany<string> }
  readonly Condition?: Readonly<Record<string, Readonly<Record<string, OneOrMany<string>>>>>
}

function all<T>(value: OneOrMany<T> | undefined): readonly T[] {
  return value === undefined ? [] : ([value].flat() as T[])
}

function matchesAny(patterns: OneOrMany<string> | undefined, value: string): boolean {
  return all(patterns).some((pattern) => {
    const source = String(pattern)
      .replace(/[^\w*?]/g, '\\$&')
      .replace(/\*+/g, '.*')
      .replaceAll('?', '.')
    return new RegExp(`^${source}$`, 'i').test(value)
  })
}

/** One answer for each condition: `undefined` where it depends on something other than the topic. */
function conditions({ Condition = {} }: Statement, topicArn: string): (boolean | undefined)[] {
  const account = parseArn(topicArn)?.account
  const known = new Map([
    ['aws:sourcearn', topicArn],
    ['aws:sourceaccount', account],
    ['aws:sourceowner', account],
  ])
  return Object.entries(Condition).flatMap(([operator, tests]) =>
    Object.entries(tests).map(([key, patterns]) => {
      const value = known.get(key.toLowerCase())
      return value === undefined ? undefined : matchesAny(patterns, value) !== operator.includes('Not')
    }),
  )
}

function coversSns({ Principal, Action, Resource = '*' }: Statement, queueArn: string): boolean {
  const principals = typeof Principal === 'object' ? [...all(Principal.Service), ...all(Principal.AWS)] : Principal
  return (
    matchesAny(principals, 'sns.amazonaws.com') &&
    matchesAny(Action, 'sqs:SendMessage') &&
    matchesAny(Resource, queueArn)
  )
}

/** False only when the policy surely keeps the topic out. */
function admitsTopic(policy: string | undefined, queueArn: string, topicArn: string): boolean {
  const { Statement: statements } = JSON.parse(policy || '{}') as { Statement?: OneOrMany<Statement> }
  const relevant = all(statements).filter((statement) => coversSns(statement, queueArn))
  const allows = (statement: Statement): boolean => !conditions(statement, topicArn).includes(false)
  const denies = (statement: Statement): boolean => conditions(statement, topicArn).every(Boolean)
  return (
    relevant.some((statement) => statement.Effect === 'Allow' && allows(statement)) &&
    !relevant.some((statement) => statement.Effect === 'Deny' && denies(statement))
  )
}

export function policyAdmitting(queueArn: string, topicArn: string): string {
  const statement = {
    Effect: 'Allow',
    Principal: { Service: 'sns.amazonaws.com' },
    Action: 'sqs:SendMessage',
    Resource: queueArn,
    Condition: { ArnEquals: { 'aws:SourceArn': topicArn } },
  }
  return JSON.stringify({ Version: '2012-10-17', Statement: [statement] })
}

/** Why a subscribed queue gets nothing from its topic, though subscribing and publishing both succeed. */
export function deliveryObstacles(
  queue: { readonly Policy?: string; readonly KmsMasterKeyId?: string },
  queueArn: string,
  topicArn: string,
): Found[] {
  const [queueName, topicName] = [nameInArn(queueArn), nameInArn(topicArn)]
  const found: Found[] = []
  if (!admitsTopic(queue.Policy, queueArn, topicArn)) {
    found.push({
      severity: 'problem',
      title: `The policy of queue ${queueName} does not admit topic ${topicName}`,
      evidence: [queue.Policy ? 'No statement lets SNS send from this topic.' : 'The queue has no policy.'],
      nextStep: `Allow sns.amazonaws.com to call sqs:SendMessage on the queue, where aws:SourceArn is ${topicArn}.`,
    })
  }
  if (queue.KmsMasterKeyId?.endsWith('alias/aws/sqs')) {
    found.push({
      severity: 'problem',
      title: `Topic ${topicName} cannot use the encryption key of queue ${queueName}`,
      evidence: ['The queue is encrypted with the AWS managed key alias/aws/sqs.'],
      nextStep: 'Use SQS-managed encryption, or a customer managed key whose policy admits SNS.',
    })
  }
  return found
}
