import { pubSubManifest } from '../../../shared/providers/pubsub.ts'
import { testByConnecting } from '../common/connection-test.ts'
import { unless } from '../common/failures.ts'
import { networkSteps, notTested } from '../common/test-steps.ts'
import type { Connection, Provider, ProviderHost } from '../contract.ts'
import { listProject, openSubscription, openTopic } from './endpoints.ts'
import { Project } from './project.ts'
import { deleteSubscription, TAP_PREFIX } from './tap.ts'

/** A test opens no tap. */
const NO_RESOURCES: ProviderHost = { trackResource: () => () => undefined }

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

export const provider: Provider = {
  connect: async (settings, host) => connectionTo(await Project.open(settings), host),
  test: (settings, destination, ctx) =>
    testByConnecting(async () => {
      const project = await Project.open(settings)
      return {
        network: networkSteps(project.address, project.tls, ctx.signal),
        destination: destination ?? pubSubManifest.defaultDestination?.(settings),
        async signIn() {
          // A refusal to list still proves the credentials.
          const listing = project.call('Publisher.ListTopics', { parent: project.path, pageSize: 1 }, ctx.signal)
          await unless(['forbidden'], listing).catch((error: unknown) => {
            project.close()
            throw error
          })
          return connectionTo(project, NO_RESOURCES)
        },
        signedIn: () => `The credentials are accepted for ${project.path}.`,
        afterwards: [notTested('Permission to pull and publish', 'Trying it would count as a delivery, or publish.')],
      }
    }, ctx),
}
