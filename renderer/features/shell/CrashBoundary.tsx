import { CircleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { errorText } from '../../../shared/model/errors.ts'
import { Button } from '../../ui/Button.tsx'
import { Empty } from '../../ui/Empty.tsx'

/** Without it a drawing error would blank the window while messages are still held. */
export class CrashBoundary extends Component<{ readonly children: ReactNode }, { readonly error?: string }> {
  override state: { readonly error?: string } = {}

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: errorText(error) }
  }

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children
    const action = <Button onClick={() => this.setState({ error: undefined })}>Draw it again</Button>
    return (
      <Empty icon={CircleAlert} title="The window could not be drawn" action={action}>
        {this.state.error}
        <br />
        If this happens again, quit Queuelens, which releases whatever it holds.
      </Empty>
    )
  }
}
