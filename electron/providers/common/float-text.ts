/** A whole number keeps its ".0", so that it still reads as floating point. */
export function doubleText(value: number): string {
  if (Object.is(value, -0)) return '-0.0'
  return /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value)
}

/** The shortest digits that give the same 32 bits. */
export function floatText(value: number): string {
  for (let digits = 1; digits < 10; digits++) {
    const short = Number(value.toPrecision(digits))
    if (Object.is(Math.fround(short), value)) return doubleText(short)
  }
  return doubleText(value)
}
