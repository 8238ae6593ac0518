import { falsification, isArmed } from '../../machines/falsification/concern.ts';
import type { Session } from './session.ts';

/** The session whose armed loop this one works under: the outermost among itself and those that delegated to it. */
export function governing(session: Session): Session | undefined {
  const loop = session.supervisor.find(falsification);
  return (session.parent && governing(session.parent)) ?? (loop && isArmed(loop) ? session : undefined);
}
