import { SQS } from '@aws-sdk/client-sqs'
import type { AwsService } from '../common/aws/service.ts'
import type { Topic } from './topic.ts'

/** SQS in the topic's region, for its tap and its subscribed queues. */
export function sqsBeside({ account, sns }: Topic): Promise<AwsService<SQS>> {
  return account.service((config) => new SQS({ ...config, useQueueUrlAsEndpoint: false, md5: false }), { beside: sns })
}
