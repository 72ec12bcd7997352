import { connectingProvider } from '../common/connecting-provider.ts'
import { unless } from '../common/failures.ts'
import { notTested } from '../common/test-steps.ts'
import type { Connection, ProviderHost } from '../contract.ts'
import { listProject, openSubscription, openTopic } from './endpoints.ts'
import { Project } from './project.ts'
import { deleteSubscription, TAP_PREFIX } from './tap.ts'

function connectionTo(project: Project, host: ProviderHost): Connection {
  return {
    list: ({ signal }) => listProject(project, signal),
    open(name, _options, { signal }) {
      const path = project.pathOf(name)
      return path.split('/')[2] === 'topics'
        ? openTopic(project, path, host, signal)
        : openSubscription(project, path, signal)
    },
    async removeResource({ subscription }) {
      if (String(subscription).includes(`/subscriptions/${TAP_PREFIX}`))
        await deleteSubscription(project, String(subscription))
    },
    // Each request stands alone, so there is no link to break.
    isBroken: () => false,
    close: async () => project.close(),
  }
}

export const provider = connectingProvider({
  load: Project.open,
  connect: async (project, _signal, host) => connectionTo(project, host),
  async signedIn(_connection, project, signal) {
    // A refusal to list still proves the credentials.
    await unless(['forbidden'], project.call('Publisher.ListTopics', { parent: project.path, pageSize: 1 }, signal))
    return `The credentials are accepted for ${project.path}.`
  },
  afterwards: () => [notTested('Permission to pull and publish', 'Trying it would count as a delivery, or publish.')],
})
