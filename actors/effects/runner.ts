import type { EffectRequest, EventBody } from '../../machines/events.ts';
import type { Session } from '../session/session.ts';

/** Carries out one kind of effect for the machines. */
export interface Runner<Request extends EffectRequest = EffectRequest> {
  /** When this says no, the request waits, for instance for the agent to run the command itself. */
  canRun?(session: Session): boolean;
  /** Gives the result event. A rejection is journalled as an interruption. `signal` aborts when the request lapses. */
  run(request: Request, session: Session, signal: AbortSignal): Promise<EventBody>;
}

/** Observe mode runs no command, and neither does a host that cannot lend the agent's sandbox. */
export const runsCommands = ({ host, info }: Session) =>
  host.runCommand !== undefined && info.settings.mode !== 'observe';

export function runCommand(
  session: Session,
  command: string,
  timeoutMs: number | undefined,
  signal: AbortSignal,
) {
  const { host, info, recorder } = session;
  if (!host.runCommand) throw new Error(`${host.name} runs no commands for Steersman.`);
  return host.runCommand({
    command: recorder.masker.reveal(command),
    timeoutMs: timeoutMs ?? info.settings.gateTimeoutMs,
    signal,
  });
}
