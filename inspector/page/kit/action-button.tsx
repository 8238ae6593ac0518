import type { ReactNode } from 'react';
import { type Input, useAction } from '../data/hooks.ts';
import { useToast } from './toast.tsx';

type ActionName = Parameters<typeof useAction>[0];

interface Props<Name extends ActionName> {
  action: Name;
  input: Input<Name>;
  disabled?: boolean;
  primary?: boolean;
  children: ReactNode;
}

/** A button that runs an action, and shows its error, or its answer if that is a text. It is off where actions are. */
export function ActionButton<Name extends ActionName>({
  action,
  input,
  disabled,
  primary,
  children,
}: Props<Name>) {
  const { mutateAsync, isPending, locked } = useAction(action);
  const toast = useToast();
  const run = () =>
    mutateAsync(input).then(
      (answer: unknown) => typeof answer === 'string' && toast({ text: answer, tone: 'good' }),
      ({ message }: Error) => toast({ text: message, tone: 'bad' }),
    );
  return (
    <button
      type="button"
      className={primary ? 'button primary' : 'button'}
      disabled={disabled || isPending || locked !== undefined}
      title={locked}
      onClick={run}
    >
      {children}
    </button>
  );
}
