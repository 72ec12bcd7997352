import { awsForm, fill } from './driver.ts'
import { expect, test } from './fixtures.ts'

test('just looking receives nothing, and a risky peek waits for a yes', async ({ ui, aws }) => {
  await aws.createQueueWithDeadLetters('watched', 'watched-dlq', 2)
  await aws.send('watched', ['look-only'])
  await ui.page.clock.install()
  await ui.addConnection('Emulator', 'sqs', awsForm(aws))
  await ui.open('watched')
  await ui.page.clock.runFor(60_000)

  await ui.peek()
  const question = ui.page.getByRole('status').filter({ hasText: 'Delivery limit: 2' })
  await expect(question).toContainText(/dead.letter/i)
  await ui.button('Cancel').click()

  await ui.peek()
  await ui.acceptRisk()
  await expect(ui.row('look-only')).toHaveCount(1)
  await ui.tab('Delivery')
  await expect(ui.inspector).toContainText('Receive count1')
  await expect.poll(() => aws.counts('watched')).toEqual({ ready: 1, inFlight: 0 })

  // One more receive would reach the limit, so the earlier yes no longer counts.
  await ui.peek()
  await expect(question).toContainText('Highest receive count seen: 1')
  await ui.button('Cancel').click()
  await expect(ui.row('look-only')).toHaveCount(1)
  expect(await aws.counts('watched-dlq')).toEqual({ ready: 0, inFlight: 0 })
})

test('all of 1,005 queues are listed, and the last is found and starred', async ({ ui, aws }) => {
  for (let number = 1; number <= 1_005; number++) {
    await aws.sqs.createQueue({ QueueName: `q-${String(number).padStart(4, '0')}` })
  }
  await aws.send('q-1005', ['needle'])
  await ui.addConnection('Emulator', 'sqs', awsForm(aws))
  await expect(ui.page.getByText('1,005 destinations')).toBeVisible()
  await ui.open('q-1005')
  await ui.peek()
  await expect(ui.row('needle')).toHaveCount(1)

  const list = ui.page.getByRole('listbox', { name: 'Destinations' })
  await list.press('s')
  await expect(list.getByRole('option').first()).toContainText('q-1005')
})

test('an SNS topic is tapped through a queue that is gone afterwards', async ({ ui, aws }) => {
  const { TopicArn } = await aws.sns.createTopic({ Name: 'orders' })
  const leftBehind = async () => [
    ...((await aws.sqs.listQueues({})).QueueUrls ?? []),
    ...((await aws.sns.listSubscriptionsByTopic({ TopicArn })).Subscriptions ?? []),
  ]
  await ui.addConnection('Topics', 'sns', awsForm(aws))
  await ui.open('orders')
  await expect(ui.page.getByRole('main')).toContainText(/temporary/i)
  await ui.tail()
  await expect(ui.live).toBeVisible()
  expect(await leftBehind()).toHaveLength(2)

  await aws.sns.publish({ TopicArn, Message: '{"id":9007199254740993}' })
  await expect(ui.row('{"id":9007199254740993}')).toHaveCount(1)
  await ui.button('Stop').click()
  await expect.poll(leftBehind).toEqual([])
})

test('an SNS webhook is subscribed, takes signed notifications and refuses a forged one', async ({ ui, aws }) => {
  const { TopicArn } = await aws.sns.createTopic({ Name: 'orders' })
  const subscriptions = async () => (await aws.sns.listSubscriptionsByTopic({ TopicArn })).Subscriptions ?? []
  await ui.addConnection('Topics', 'sns', awsForm(aws))
  await ui.open('orders')
  await ui.tab('Webhook')
  await fill(ui.page.getByRole('main'), { Port: 0 })
  await ui.button('Start listening').click()
  const url = await ui.page.getByTestId('webhook-url').innerText()
  await ui.button('Subscribe').click()
  await expect(ui.page.getByText('confirmed', { exact: true })).toBeVisible()
  expect(await subscriptions()).toMatchObject([{ Endpoint: url }])

  await aws.sns.publish({ TopicArn, Message: 'genuine' })
  const requests = ui.page.getByRole('table', { name: 'Requests' }).getByRole('row')
  await expect(requests.filter({ hasText: /Notification\s*accepted/ })).toHaveCount(1)
  const forged = await fetch(url, {
    method: 'POST',
    body: JSON.stringify({ Type: 'Notification', TopicArn, Message: 'forged' }),
  })
  expect(forged.ok).toBe(false)
  await expect(requests.filter({ hasText: 'refused' })).toHaveCount(1)

  await fill(ui.page.getByRole('main'), { 'Answer with status': 500 })
  await ui.selectConnection('sandbox')
  await ui.selectConnection('Topics')
  await expect(ui.page.getByLabel('Answer with status')).toHaveValue('500')

  await ui.tab('Messages')
  await expect(ui.rows).toHaveText([/genuine/])
  await ui.button('Stop').click()
  await expect.poll(subscriptions).toEqual([])
})
