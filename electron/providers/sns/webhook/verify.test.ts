import { generateKeyPairSync, sign } from 'node:crypto'
import { expect, test, vi } from 'vitest'
import { trustedOrigin, Verifier } from './verify.ts'

const TopicArn = 'arn:aws:sns:us-west-2:111122223333:orders'
const origin = trustedOrigin(TopicArn, new URL('https://vpce-1.sns.us-west-2.vpce.amazonaws.com'))
const path = '/SimpleNotificationService-1.pem'
const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
const fields = { Type: 'Notification', MessageId: 'm', TopicArn, Message: 'é', Timestamp: 't', Subject: null }
const signed = Buffer.from(`Message\né\nMessageId\nm\nTimestamp\nt\nTopicArn\n${TopicArn}\nType\nNotification\n`)

test.each([
  ['1', 'sha1'],
  ['2', 'sha256'],
])('version %s is RSA with %s', async (SignatureVersion, hash) => {
  const verifier = new Verifier(TopicArn, origin, async () => publicKey.export({ type: 'spki', format: 'pem' }))
  const Signature = sign(hash, signed, privateKey).toString('base64')
  const envelope = {
    ...fields,
    SignatureVersion,
    Signature,
    SigningCertURL: `https://sns.us-west-2.amazonaws.com${path}`,
  }
  await verifier.verify(envelope)
  await expect(verifier.verify({ ...envelope, Subject: 'added' })).rejects.toThrow('altered')
})

test.each([
  'http://sns.us-west-2.amazonaws.com',
  'https://sns.s3-us-west-2.amazonaws.com',
  'https://sns.us-west-2.amazonaws.com.example.com',
  'https://sns.us-west-2.amazonaws.com@example.com',
  'https://sns.us-west-2.amazonaws.com:8443',
])('no certificate is downloaded from %s', async (host) => {
  const download = vi.fn()
  const envelope = { ...fields, SignatureVersion: '2', Signature: 'AA==', SigningCertURL: host + path }
  await expect(new Verifier(TopicArn, origin, download).verify(envelope)).rejects.toThrow('not contacted')
  expect(download).not.toHaveBeenCalled()
})
