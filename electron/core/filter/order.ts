import { JSON_NUMBER } from '../payload/json-text.ts'

/** Exact, however many digits the two have. */
export function compareNumbers(left: string, right: string): number {
  const difference = Number(left) - Number(right)
  if (difference) return difference
  if (left === right) return 0
  const a = decimal(left)
  const b = decimal(right)
  if (a.sign !== b.sign || a.sign === 0) return a.sign - b.sign
  return a.sign * (a.magnitude - b.magnitude || compareText(a.digits, b.digits))
}

function decimal(text: string): { sign: number; magnitude: number; digits: string } {
  const [mantissa = '', exponent = '0'] = text.replace('-', '').split(/e/i)
  const [whole = '', fraction = ''] = mantissa.split('.')
  const significant = (whole + fraction).replace(/^0+/, '')
  let end = significant.length
  while (significant[end - 1] === '0') end--
  return {
    sign: end === 0 ? 0 : text.startsWith('-') ? -1 : 1,
    magnitude: Number(exponent) + significant.length - fraction.length,
    digits: significant.slice(0, end),
  }
}

export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right)
}

/** The order of a sorted column: numbers by value, and then text. */
export function compareCells(left: string, right: string): number {
  const leftIsNumber = JSON_NUMBER.test(left)
  if (leftIsNumber !== JSON_NUMBER.test(right)) return leftIsNumber ? -1 : 1
  return leftIsNumber ? compareNumbers(left, right) : compareText(left, right)
}
