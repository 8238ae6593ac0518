import { falsification, nextStep } from '../../../machines/falsification/concern.ts';
import { falsifiedClaims } from '../../../machines/falsification/context.ts';
import type { FilesRolledBack } from '../../../machines/workspace/events.ts';
import type { Session } from '../../session/session.ts';
import { Refusal } from '../../tools/tool.ts';
import { historyOf, journalCheckpoint } from '../checkpoints.ts';
import { observeFiles } from '../observe.ts';
import { type Rollback, undoSteps } from './rollback.ts';

const MAX_JOURNALLED = 200;

/** Undoes the edits of the latest falsified claim. Those of a later claim stay, as do the user's. */
export async function rollBackClaim(session: Session): Promise<void> {
  const loop = session.view(falsification);
  const refuse = (why: string) => new Refusal(`${why} ${nextStep(loop)}`);
  const claim = falsifiedClaims(loop.context).at(-1);
  if (!claim) throw refuse('There is no falsified claim to roll back.');
  if (session.info.settings.mode === 'observe') throw refuse('Steersman changes no file in observe mode.');

  const history = historyOf(session);
  const claims = history
    .checkpoints()
    .filter((each) => each.reason === 'claim' && each.session === session.info.id);
  const index = claims.findLastIndex(({ label }) => label.startsWith(`at claim ${claim.id}:`));
  if (index < 0)
    throw refuse(`Claim ${claim.id} has no checkpoint, so undo its edits under your next claim.`);
  const steps = await history.steps(claims[index], claims[index + 1]);
  await journalRollback(session, 'agent', await undoSteps(history, steps, `claim ${claim.id}`));
}

/** Undoes what the call that ran an experiment changed. */
export async function rollBackExperiment(session: Session, callId: string): Promise<void> {
  if (session.info.settings.mode === 'observe') return;
  const history = historyOf(session);
  const steps = await history.stepsOfCall(callId);
  await journalRollback(session, 'experiment', await undoSteps(history, steps, 'a void experiment'));
}

/** Journals a rollback, which tells the model of it and makes earlier test runs stale. */
export async function journalRollback(session: Session, by: FilesRolledBack['by'], rollback: Rollback) {
  const { changed, kept, undo } = rollback;
  if (undo) await journalCheckpoint(session, undo);
  await session.record({
    type: 'files.rolledBack',
    by,
    paths: changed.slice(0, MAX_JOURNALLED).map(({ path }) => path),
    count: changed.length,
    kept: kept.slice(0, MAX_JOURNALLED),
  });
  await observeFiles(session, 'rollback');
}
