/** Grouped as 1,005 whatever the locale, and without loading one. */
export function numeral(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',')
}

export function counted(count: number, noun = 'message'): string {
  return `${numeral(count)} ${noun}${count === 1 ? '' : 's'}`
}
