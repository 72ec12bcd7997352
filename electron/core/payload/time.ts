const TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/

/** A time with no offset is in the local zone, which is the one that lists show. */
export function parseTime(text: string): number | undefined {
  if (!TIME.test(text)) return undefined
  // On its own, a date would be read as UTC.
  const at = Date.parse(text.length === 10 ? `${text}T00:00` : text.replace(' ', 'T'))
  return Number.isNaN(at) ? undefined : at
}

/** Undefined too for a time that a producer set beyond the calendar. */
export function isoTime(at: number | undefined): string | undefined {
  return at === undefined ? undefined : (new Date(at).toJSON() ?? undefined)
}
