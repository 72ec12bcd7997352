import { expect } from 'vitest'
import { eventually } from '../../support/eventually.ts'
import { uniqueName } from '../../support/names.ts'
import type { Behaviour } from '../behaviour.ts'
import { ctx, testSteps } from '../harness.ts'
import { CAPABILITIES } from '../target.ts'

export const connecting: Behaviour[] = [
  {
    name: 'has exactly the declared capabilities',
    needs: [],
    async run({ endpoint, target: { traits } }) {
      expect(CAPABILITIES.filter((member) => endpoint[member])).toEqual(
        CAPABILITIES.filter((member) => traits.includes(member)),
      )
      expect(Boolean(endpoint.browse?.positioned)).toBe(traits.includes('positioned'))
      expect(Boolean(endpoint.receive?.visibility)).toBe(traits.includes('visibility'))
    },
  },
  {
    name: 'lists a destination under the name that opens it',
    needs: ['list'],
    async run({ connection, endpoint }) {
      expect(await connection.list(ctx)).toContainEqual(
        expect.objectContaining({ name: endpoint.name, kind: endpoint.kind }),
      )
    },
  },
  {
    name: 'an unknown name is refused and creates nothing',
    needs: ['named'],
    async run({ open, name, fixture }) {
      const typo = uniqueName()
      await expect(open(name + typo)).rejects.toMatchObject({
        code: expect.stringMatching(/^(not-found|needs-consent)$/),
      })
      expect((await fixture.names()).join()).not.toContain(typo)
    },
  },
  {
    name: 'the connection test passes, changes nothing, and fails once the server is gone',
    needs: [],
    async run({ target, settings, name, proxy, seed, remaining }) {
      await seed(['untouched'])
      const { steps, failed } = await testSteps(target.provider, settings, name)
      expect(failed).toEqual([])
      expect(steps).toContainEqual(expect.objectContaining({ name: 'Sign-in', status: 'passed' }))
      expect(await remaining()).toEqual(['untouched'])
      proxy.cut()
      expect((await testSteps(target.provider, settings, name)).failed).toEqual([
        expect.objectContaining({ hint: expect.any(String) }),
      ])
    },
  },
  {
    name: 'closing leaves no socket behind',
    needs: [],
    async run({ connection, proxy }) {
      await connection.close()
      await eventually(proxy.openConnections).toBe(0)
    },
  },
]
