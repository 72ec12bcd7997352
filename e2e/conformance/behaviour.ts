import { onTestFinished } from 'vitest'
import { startProxy } from '../brokers/proxy.ts'
import { uniqueName } from '../support/names.ts'
import { connect } from './harness.ts'
import type { Fixture, Target, Trait } from './target.ts'

export interface Behaviour {
  name: string
  /** It runs on every target that has all of these. */
  needs: Trait[]
  run(scene: Awaited<ReturnType<typeof createScene>>): Promise<void>
}

/** A fresh destination, opened through a proxy that the behaviour may cut. */
export async function createScene(target: Target, fixture: Fixture) {
  const name = await fixture.create(uniqueName())
  const proxy = await startProxy(fixture.port)
  onTestFinished(() => proxy.stop())
  const settings = fixture.settings(proxy.port)
  const connected = await connect(target.provider, settings)
  return {
    ...connected,
    target,
    fixture,
    name,
    proxy,
    settings,
    endpoint: await connected.open(name),
    seed: (bodies: string[], to = name) =>
      fixture.seed(
        to,
        bodies.map((body) => Buffer.from(body)),
      ),
    /** What a real consumer gets, sorted. */
    remaining: async (of = name) => (await fixture.drain(of)).map(String).sort(),
  }
}
