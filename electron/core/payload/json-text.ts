import { type Node, parseTree } from 'jsonc-parser'

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g

/** Valid JSON kept as it was written, so numbers keep their spelling and repeated keys their place. */
export class JsonText {
  readonly document: string
  #node: Node | undefined

  /** `node` narrows it to one value within `document`. */
  constructor(document: string, node?: Node) {
    this.document = document
    this.#node = node
  }

  get node(): Node {
    this.#node ??= parseTree(this.document) as Node
    return this.#node
  }

  get text(): string {
    const node = this.#node
    return node ? this.document.slice(node.offset, node.offset + node.length) : this.document.trim()
  }

  /** An object's members or an array's items, in the order written. */
  entries(): [key: string | number, value: JsonText][] {
    return (this.node.children ?? []).map((child, index) =>
      child.type === 'property'
        ? [child.children?.[0]?.value, new JsonText(this.document, child.children?.[1])]
        : [index, new JsonText(this.document, child)],
    )
  }

  /** The last member of that name, as `JSON.parse` would choose. */
  member(name: string): JsonText | undefined {
    return this.entries().findLast(([key]) => key === name)?.[1]
  }

  /** The whole document with this value's characters, and no others, replaced. */
  replacedBy(text: string): string {
    const { offset, length } = this.node
    return this.document.slice(0, offset) + text + this.document.slice(offset + length)
  }
}

export function nestsDeeperThan(json: string, limit: number): boolean {
  if (!opensMoreThan(json, limit)) return false
  let depth = 0
  for (const [token] of json.matchAll(TOKEN)) {
    if (token === '{' || token === '[') depth++
    else if (token === '}' || token === ']') depth--
    if (depth > limit) return true
  }
  return false
}

/** Counting brackets is far cheaper than following them, and settles nearly every message. */
function opensMoreThan(json: string, limit: number): boolean {
  let opened = 0
  for (const bracket of '{[') {
    for (let at = json.indexOf(bracket); at >= 0; at = json.indexOf(bracket, at + 1)) if (++opened > limit) return true
  }
  return false
}

export function compactJson(json: string): string {
  return json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1')
}

/** Changes whitespace only. It stops soon after `maxLength` characters. */
export function indentJson(json: string, maxLength = Number.POSITIVE_INFINITY): string {
  let text = ''
  let depth = 0
  const newLine = (): string => `\n${'  '.repeat(depth)}`
  for (const [token] of json.matchAll(TOKEN)) {
    if (token === '{' || token === '[') {
      depth++
      text += token + newLine()
    } else if (token === '}' || token === ']') {
      depth--
      text += newLine() + token
    } else if (token === ',') text += `,${newLine()}`
    else if (token === ':') text += ': '
    else text += token[0] === '{' || token[0] === '[' ? compactJson(token) : token
    if (text.length > maxLength) break
  }
  return text
}

export function repeatedKeys(json: JsonText): string[] {
  const repeated = new Set<string>()
  const visit = (node: Node): void => {
    const seen = new Set<string>()
    for (const child of node.children ?? []) {
      if (child.type === 'property') {
        const key: string = child.children?.[0]?.value
        if (seen.has(key)) repeated.add(key)
        seen.add(key)
      }
      if (child.children) visit(child)
    }
  }
  visit(json.node)
  return [...repeated]
}
