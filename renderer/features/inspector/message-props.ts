import type { MessageView } from '../../../shared/model/capture.ts'
import type { CaptureProps } from '../workspace/session.ts'

export interface MessageProps extends CaptureProps {
  readonly message: MessageView
}
