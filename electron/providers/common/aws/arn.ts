interface Arn {
  readonly service: string
  readonly region: string
  readonly account: string
  readonly name: string
}

/** For Amazon MQ's Lambda events, since a broker does not know its own ARN. */
export const EXAMPLE_MQ_ARN = 'arn:aws:mq:us-east-1:000000000000:broker:example:b-00000000-0000-0000-0000-000000000000'

export function parseArn(text: string): Arn | undefined {
  const [prefix, , service, region, account, name] = text.split(':')
  return prefix === 'arn' && service && region && account && name ? { service, region, account, name } : undefined
}

export function nameInArn(arn: string): string {
  return parseArn(arn)?.name ?? arn
}

export function isAwsHost(hostname: string): boolean {
  return /\.(amazonaws\.(com|com\.cn|eu)|api\.aws)$/.test(hostname)
}
