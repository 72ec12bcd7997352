import zlib from 'node:zlib'
import { LIMITS } from '../../../../shared/model/limits.ts'
import type { Layer } from './layer.ts'

interface Codec {
  readonly name: string
  matches(bytes: Buffer, label: string | undefined): boolean
  expand(bytes: Buffer, options: { maxOutputLength: number }): Buffer
  compress(bytes: Buffer): Buffer
}

const CODECS: readonly Codec[] = [
  {
    name: 'gzip',
    matches: (bytes) => bytes[0] === 0x1f && bytes[1] === 0x8b,
    expand: zlib.gunzipSync,
    compress: zlib.gzipSync,
  },
  {
    name: 'zstd',
    matches: (bytes) => bytes.length > 4 && bytes.readUInt32LE(0) === 0xfd2fb528,
    expand: zlib.zstdDecompressSync,
    compress: zlib.zstdCompressSync,
  },
  {
    name: 'deflate',
    matches: (bytes) => bytes.length > 2 && bytes[0] === 0x78 && bytes.readUInt16BE(0) % 31 === 0,
    expand: zlib.inflateSync,
    compress: zlib.deflateSync,
  },
  // Raw deflate has no signature, so only the label can announce it.
  {
    name: 'deflate',
    matches: (_, label) => label === 'deflate',
    expand: zlib.inflateRawSync,
    compress: zlib.deflateRawSync,
  },
]

export function isCompression(name: string): boolean {
  return CODECS.some((codec) => codec.name === name)
}

export function peelCompression(bytes: Buffer, label: string | undefined, notices: string[]): Layer | undefined {
  const codec = CODECS.find((candidate) => candidate.matches(bytes, label))
  if (!codec) return undefined
  try {
    const inner = codec.expand(bytes, { maxOutputLength: LIMITS.decodedBytes })
    return { name: codec.name, inner, step: `Decompress it (${codec.name}).`, wrapper: () => codec.compress }
  } catch (error) {
    if (error instanceof RangeError) {
      notices.push(`It expands past the limit of ${LIMITS.decodedBytes / 2 ** 20} MiB, so it is left compressed.`)
    } else if (codec.name !== 'deflate') {
      // Ordinary text can begin like deflate; the other signatures are no accident.
      notices.push(`It begins like ${codec.name} but is damaged, so it is shown as it is.`)
    }
    return undefined
  }
}
