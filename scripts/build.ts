import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type BuildOptions, build as esbuild } from 'esbuild'
import { root } from './processes.ts'

const dist = join(root, 'dist')
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

/** Loaded on every start, where one file reads faster than hundreds. Other packages load from node_modules. */
const BUNDLED = ['zod', 'commander', 'jsonc-parser', 'env-paths']
/** A running app or CLI may still load a chunk of the build it started from. */
const KEEP_OLD_FILES_MS = 60 * 60_000

const nodeOptions = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  write: false,
  platform: 'node',
  target: 'node22',
  mainFields: ['module', 'main'],
  external: Object.keys({ electron: '', ...manifest.dependencies, ...manifest.optionalDependencies }).filter(
    (name) => !BUNDLED.includes(name),
  ),
} satisfies BuildOptions

const cliEntries = { cli: 'electron/cli/main.ts', 'capture-worker': 'electron/core/captures/worker.ts' }

interface OutputFile {
  readonly path: string
  readonly contents: string | Uint8Array
}

export async function buildCli(): Promise<void> {
  write(await bundleForNode(cliEntries))
}

export async function buildAll(): Promise<void> {
  const outputs = await Promise.all([
    bundleForNode({ ...cliEntries, main: 'electron/main/index.ts' }),
    bundlePreload(),
    bundleRenderer(),
  ])
  write(outputs.flat())
  for (const file of filesIn(dist)) {
    if (Date.now() - statSync(file).mtimeMs > KEEP_OLD_FILES_MS) rmSync(file, { force: true })
  }
}

async function bundleForNode(entryPoints: Record<string, string>): Promise<OutputFile[]> {
  const { outputFiles } = await esbuild({
    ...nodeOptions,
    entryPoints,
    format: 'esm',
    splitting: true,
    // Chunks sit beside the entries, so `import.meta.url` means dist/ in every one of them.
    chunkNames: '[name]-[hash]',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  })
  return outputFiles
}

/** A sandboxed preload script cannot be a module. */
async function bundlePreload(): Promise<OutputFile[]> {
  const { outputFiles } = await esbuild({
    ...nodeOptions,
    entryPoints: { preload: 'electron/preload/index.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
  })
  return outputFiles
}

async function bundleRenderer(): Promise<OutputFile[]> {
  const { build: vite } = await import('vite')
  const result = await vite({ configFile: join(root, 'vite.config.ts'), build: { write: false } })
  if (!('output' in result)) throw new Error('Vite returned no bundle.')
  return result.output.map((file) => ({
    path: join(dist, 'renderer', file.fileName),
    contents: file.type === 'chunk' ? file.code : file.source,
  }))
}

/** Hashed chunks first and each file by rename, so that whatever starts meanwhile finds a whole build. */
function write(files: readonly OutputFile[]): void {
  const isChunk = ({ path }: OutputFile) => /-[\w-]{8}\.\w+$/.test(path)
  for (const { path, contents } of files.toSorted((a, b) => Number(isChunk(b)) - Number(isChunk(a)))) {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(`${path}.${process.pid}`, contents)
    renameSync(`${path}.${process.pid}`, path)
  }
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
}
