import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { buildProgram } from '../../electron/cli/program.ts'
import { code, table } from './markdown.ts'
import { effectsTable, fieldTables, permissionTables, supportTable } from './providers.ts'

const FOLDER = join(import.meta.dirname, '../../docs')
const BLOCK = /(<!-- generated: (\w+) -->\n)[\s\S]*?(<!-- end -->)/g

function verbRows(parent: Command, prefix = ''): string[][] {
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => command.name() !== 'help')
    .flatMap((command) => {
      if (command.commands.length > 0) return verbRows(command, `${prefix}${command.name()} `)
      const usage = `${prefix}${command.name()} ${command.usage().replace('[options]', '').trim()}`
      return [[code(usage.trim()), command.description()]]
    })
}

const BLOCKS: Record<string, () => string> = {
  support: supportTable,
  effects: effectsTable,
  permissions: permissionTables,
  fields: fieldTables,
  verbs: () => table(['Verb', 'Does'], verbRows(buildProgram().program)),
}

/** Each page that has generated blocks, with the text that it should have. */
export function generatedPages(): [path: string, text: string][] {
  return readdirSync(FOLDER)
    .filter((name) => name.endsWith('.md'))
    .map((name): [string, string] => [join(FOLDER, name), readFileSync(join(FOLDER, name), 'utf8')])
    .filter(([, text]) => text.includes('<!-- generated:'))
    .map(([path, text]) => [
      path,
      text.replace(BLOCK, (_, start, name, end) => `${start}\n${BLOCKS[name]()}\n\n${end}`),
    ])
}
