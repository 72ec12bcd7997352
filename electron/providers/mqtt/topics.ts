import { invalid } from '../common/failures.ts'

export function isFilter(name: string): boolean {
  return /[+#]/.test(name)
}

export function checkFilter(name: string): void {
  if (/^\$(share|queue)\//.test(name)) {
    throw invalid(
      "A shared subscription would take messages away from the group's real members.",
      'Leave the $share/GROUP/ prefix out, to see a copy of every message.',
    )
  }
  const levels = name.split('/')
  const isValidLevel = (level: string, index: number): boolean =>
    !isFilter(level) || level === '+' || (level === '#' && index === levels.length - 1)
  if (name === '' || name.includes('\0') || Buffer.byteLength(name) > 65_535 || !levels.every(isValidLevel)) {
    throw invalid(`"${name}" is not an MQTT topic filter.`, 'Use + as a whole level, and # as the whole last level.')
  }
}

export function matches(filter: string, topic: string): boolean {
  const wanted = filter.split('/')
  const levels = topic.split('/')
  const isOpenEnded = wanted.at(-1) === '#'
  const fixed = isOpenEnded ? wanted.slice(0, -1) : wanted
  if (isOpenEnded ? levels.length < fixed.length : levels.length !== fixed.length) return false
  return fixed.every((level, index) => level === '+' || level === levels[index])
}
