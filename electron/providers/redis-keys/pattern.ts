/** Redis's own pattern syntax, for a server that announces changes only by event and so cannot filter by key. */
export function matchesPattern(key: string, pattern: string): boolean {
  const literal = (text: string): string => text.replace(/[^\w\s]/g, '\\$&')
  const source = pattern.replace(/\\(.)|\[(\^?)([^\]]+)\]|./gs, (token, escaped, negated, members) => {
    if (members) return `[${negated}${members.split('-').map(literal).join('-')}]`
    return token === '*' ? '.*' : token === '?' ? '.' : literal(escaped ?? token)
  })
  return new RegExp(`^${source}$`, 's').test(key)
}
