import { Argument, type Command } from 'commander'
import { verb } from '../arguments.ts'
import type { Cli } from '../cli.ts'
import { writeLines } from '../terminal.ts'

const SCRIPTS = {
  bash: `_queuelens() { mapfile -t COMPREPLY < <(queuelens complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}"); }
complete -o default -F _queuelens queuelens`,
  zsh: `_queuelens() { compadd -- \${(f)"$(queuelens complete -- "\${(@)words[2,CURRENT]}")"} || _files; }
compdef _queuelens queuelens`,
  fish: `complete -c queuelens -a '(queuelens complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'`,
}

/** What may come in place of the last word. It touches no broker. */
function candidates(program: Command, words: readonly string[], connections: readonly string[]): readonly string[] {
  let command = program
  for (const word of words.slice(0, -1)) command = command.commands.find((each) => each.name() === word) ?? command
  const options = [...command.options, ...(command === program ? [] : program.options)]
  const awaited = options.find(({ long, short, required }) => required && [long, short].includes(words.at(-2) ?? ''))
  if (awaited) return awaited.argChoices ?? (awaited.flags.endsWith('<connection>') ? connections : [])
  if (words.at(-1)?.startsWith('-')) return options.flatMap(({ long }) => long ?? [])
  const verbs = command
    .createHelp()
    .visibleCommands(command)
    .map((each) => each.name())
  return [...verbs, ...command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? [])]
}

export function addCompletion(program: Command, cli: Cli): void {
  verb(program, 'completion', 'print a shell’s completion script', 'source <(queuelens completion bash)')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => writeLines([SCRIPTS[shell]]))

  program.command('complete [words...]', { hidden: true }).action(async (words: string[]) => {
    // A shell puts a completion on the command line unquoted, and an imported name can hold anything.
    const connections = (await cli.run('connections.list', {}))
      .map(({ name }) => name)
      .filter((name) => /^[\w.@-]+$/.test(name))
    await writeLines(
      candidates(program, words, connections).filter((candidate) => candidate.startsWith(words.at(-1) ?? '')),
    )
  })
}
