const literal = (text: string): string => text.replace(/[^\w\s]/g, '\\$&')

/** Redis also takes a range that runs backwards. */
function classMembers(members: string): string {
  return members.replace(/\\(.)|(.)-(.)|./gs, (token, escaped, from, to) =>
    from ? [from, to].sort().map(literal).join('-') : literal(escaped ?? token),
  )
}

/** Redis's own pattern syntax, for a server that announces changes only by event and so cannot filter by key. */
export function keyMatcher(pattern: string): RegExp {
  const source = pattern.replace(/\\(.)|\[(\^?)((?:\\.|[^\]\\])+)\]|./gs, (token, escaped, negated, members) => {
    if (members) return `[${negated}${classMembers(members)}]`
    return token === '*' ? '.*' : token === '?' ? '.' : literal(escaped ?? token)
  })
  return new RegExp(`^${source}$`, 's')
}
