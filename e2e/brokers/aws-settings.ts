/** What a test needs to reach an AWS emulator: as a connection's settings, and as the AWS CLI's environment. */
export function awsEmulatorAt(endpoint: string) {
  const settings = { region: 'us-east-1', endpoint, accessKeyId: 'test', secretAccessKey: 'made-up-secret-key' }
  const env = {
    AWS_REGION: settings.region,
    AWS_ENDPOINT_URL: endpoint,
    AWS_ACCESS_KEY_ID: settings.accessKeyId,
    AWS_SECRET_ACCESS_KEY: settings.secretAccessKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  }
  return { endpoint, port: Number(new URL(endpoint).port), settings, env }
}
