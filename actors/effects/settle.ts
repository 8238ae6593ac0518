import type { EffectRequest } from '../../machines/events.ts';
import type { Session } from '../session/session.ts';
import { auditRunner } from './audit.ts';
import { challengeRunner } from './challenge.ts';
import { experimentRunner } from './experiment.ts';
import { gateRunner } from './gate.ts';
import { questionRunner } from './question.ts';
import type { Runner } from './runner.ts';

const runners: { [Request in EffectRequest as Request['kind']]: Runner<Request> } = {
  gate: gateRunner,
  experiment: experimentRunner,
  challenge: challengeRunner,
  question: questionRunner,
  audit: auditRunner,
};

/** How often a running effect looks for a person's decision that makes it needless. */
const WATCH_MS = 200;

/** Runs what the machines ask for, one at a time, until they ask for nothing that can be run here. */
export async function settle(session: Session, signal?: AbortSignal): Promise<void> {
  const tried = new Set<string>();
  const nextRequest = () =>
    session.supervisor
      .requests()
      .find(
        ({ id, kind }) =>
          !tried.has(id) &&
          !session.supervisor.context.running.includes(id) &&
          (runners[kind].canRun?.(session) ?? true),
      );

  while (!signal?.aborted && nextRequest()) {
    const request = await session.transact((record) => {
      const claimed = nextRequest();
      if (claimed) record({ type: 'effect.started', id: claimed.id, kind: claimed.kind });
      return claimed;
    });
    if (!request) return;
    tried.add(request.id);
    await run(session, request, signal);
  }
}

async function run(session: Session, request: EffectRequest, outer?: AbortSignal): Promise<void> {
  const { id, kind } = request;
  const lapsed = new AbortController();
  const signal = outer ? AbortSignal.any([outer, lapsed.signal]) : lapsed.signal;
  const watch = setInterval(async () => {
    await session.recorder.catchUp();
    const wanted = session.supervisor.requests().some((awaited) => awaited.id === id);
    if (!wanted) lapsed.abort(new Error('it is no longer needed.'));
  }, WATCH_MS);
  try {
    const result = await (runners[kind] as Runner).run(request, session, signal);
    signal.throwIfAborted();
    await session.record({ ...result, effect: id });
  } catch (error) {
    const reason = outer?.aborted ? 'the turn was cancelled.' : ((signal.reason ?? error) as Error).message;
    await session.record({ type: 'effect.interrupted', id, reason });
  } finally {
    clearInterval(watch);
  }
}
