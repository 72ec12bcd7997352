import { SQS } from '@aws-sdk/client-sqs'

const [QueueName, count] = process.argv.slice(2)
const sqs = new SQS({ useQueueUrlAsEndpoint: false })
const { QueueUrl } = await sqs.getQueueUrl({ QueueName })
for (let left = Number(count); left > 0; ) {
  const { Messages } = await sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10 })
  for (const { Body } of Messages) console.log(Body)
  await sqs.deleteMessageBatch({
    QueueUrl,
    Entries: Messages.map(({ ReceiptHandle }, at) => ({ Id: `m${at}`, ReceiptHandle })),
  })
  left -= Messages.length
}
sqs.destroy()
