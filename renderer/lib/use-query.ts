import { useEffect, useMemo, useState } from 'react'
import type { CommandInput, CommandName, CommandOutput } from '../../shared/commands/index.ts'
import type { Problem } from '../../shared/model/errors.ts'
import { run } from './bridge.ts'
import { latestOnly } from './latest-only.ts'

export interface Query<Value> {
  /** While a newer answer is on its way, this is still the last one, so that nothing flickers. */
  readonly value?: Value
  readonly problem?: Problem
  reload(): void
}

/** The answer of a command that changes nothing, asked again when `input` or `version` changes. */
export function useQuery<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name> | undefined,
  version?: unknown,
): Query<CommandOutput<Name>> {
  const [answer, setAnswer] = useState<{ value?: CommandOutput<Name>; problem?: Problem }>({})
  const [reloads, setReloads] = useState(0)
  const ask = useMemo(
    () =>
      latestOnly(async (json: string) => {
        const result = await run(name, JSON.parse(json))
        setAnswer(result.ok ? { value: result.value } : { problem: result.error })
      }),
    [name],
  )

  const json = JSON.stringify(input) as string | undefined
  // biome-ignore lint/correctness/useExhaustiveDependencies: `version` and `reloads` exist to ask again
  useEffect(() => {
    if (json !== undefined) ask(json)
  }, [ask, json, version, reloads])

  return { ...(input && answer), reload: () => setReloads((count) => count + 1) }
}
