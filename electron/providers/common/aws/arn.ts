export interface Arn {
  readonly service: string
  readonly region: string
  readonly account: string
  readonly name: string
}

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
