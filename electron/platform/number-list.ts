/** Eight bytes a number and nothing for the collector to walk, for lists of a million. */
export class NumberList {
  #values = new Float64Array(256)
  length = 0

  at(index: number): number {
    return this.#values[index] as number
  }

  push(value: number): void {
    if (this.length === this.#values.length) {
      const grown = new Float64Array(Math.ceil(this.length * 1.5))
      grown.set(this.#values)
      this.#values = grown
    }
    this.#values[this.length++] = value
  }

  /** The live values, valid until the next push. */
  view(): Float64Array {
    return this.#values.subarray(0, this.length)
  }
}
