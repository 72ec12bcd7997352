import { afterAll, beforeAll, describe, test } from 'vitest'
import { createScene } from './behaviour.ts'
import { connecting } from './behaviours/connecting.ts'
import { fidelity } from './behaviours/fidelity.ts'
import { looking } from './behaviours/looking.ts'
import { receiving } from './behaviours/receiving.ts'
import type { Fixture, Target } from './target.ts'

const behaviours = [...connecting, ...fidelity, ...looking, ...receiving]

export function conformance(target: Target) {
  describe(target.name, () => {
    let fixture: Fixture
    beforeAll(async () => {
      fixture = await target.start()
    })
    afterAll(() => fixture?.stop())
    for (const { name, needs, run } of behaviours) {
      if (needs.every((trait) => target.traits.includes(trait)))
        test(name, async () => run(await createScene(target, fixture)))
    }
  })
}
