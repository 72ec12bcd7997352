import envPaths from 'env-paths'

export function defaultHome(): string {
  return process.env.QUEUELENS_HOME || envPaths('queuelens', { suffix: '' }).config
}
