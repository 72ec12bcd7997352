import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

export interface ButtonProps extends ComponentProps<'button'> {
  readonly tone?: 'primary' | 'danger' | 'quiet'
  readonly icon?: LucideIcon
}

export function Button({ tone, icon: Icon, children, className = '', ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${tone ?? ''} ${className}`} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  )
}

export function IconButton({ label, ...rest }: ButtonProps & { readonly label: string }): ReactNode {
  return <Button tone="quiet" className="icon-only" aria-label={label} title={label} {...rest} />
}
