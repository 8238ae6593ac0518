import type { ToolCall } from '../calls/call.ts';
import { isListed } from '../calls/kinds.ts';
import type { Concern } from '../concern.ts';
import { onlyRunsGates } from '../gates/gate.ts';
import { commandFacts } from '../shell/facts.ts';
import { innermostState } from '../state.ts';
import { excerpt } from '../text/clip.ts';
import type { Opinion } from '../verdict.ts';
import { challengePrompt } from './challenge.ts';
import { gateOf, type LoopContext, openClaim } from './context.ts';
import { guards } from './guards.ts';
import { testedBy } from './hypotheses.ts';
import { falsificationMachine, type LoopSnapshot } from './machine.ts';
import * as say from './wording.ts';

export const falsification: Concern<typeof falsificationMachine> = {
  id: 'falsification',
  version: 2,
  machine: falsificationMachine,
  governsSubagents: true,
  ignores(event, { context }) {
    if (event.type === 'call.judged') return event.verdict.decision !== 'deny';
    if (event.type === 'step.started') return context.armed === undefined;
    return (
      (event.type === 'call.finished' || event.type === 'files.changed') && !guards.isEdit({ context, event })
    );
  },
  verdict,
  objection: (snapshot) =>
    snapshot.matches({ armed: { inquiry: 'claimOpen' } }) ||
    snapshot.matches({ armed: { inquiry: 'frontier' } })
      ? nextStep(snapshot)
      : undefined,
  requests(snapshot) {
    const { context } = snapshot;
    const id = `loop-${context.counts.requests}`;
    switch (awaited(snapshot)) {
      case 'verifying': {
        const gate = gateOf(context, openClaim(context));
        return gate ? [{ kind: 'gate', id, gate }] : [];
      }
      case 'experimenting': {
        const { experiment = '' } = context;
        const phrases = testedBy(context, experiment)
          .flatMap(({ expect }) => [expect.outputIncludes, expect.outputExcludes])
          .filter((phrase) => phrase !== undefined);
        return [{ kind: 'experiment', id, experimentCommand: experiment, phrases }];
      }
      case 'awaitingChallenger':
        return [{ kind: 'challenge', id, prompt: challengePrompt(context) }];
      case 'awaitingHuman':
        return [{ kind: 'question', id, question: say.question(context) }];
      default:
        return [];
    }
  },
  followUp(snapshot) {
    const { armingBy = 'strict mode', registry, cause = '' } = snapshot.context;
    switch (awaited(snapshot)) {
      case 'arming':
        return { type: 'loop.armed', by: armingBy, gates: registry };
      case 'disarming':
        return { type: 'loop.disarmed', by: 'steersman', reason: cause };
      default:
        return undefined;
    }
  },
  report(snapshot) {
    const { armed, cause, claims } = snapshot.context;
    const claim = claims.at(-1);
    const latest = claim
      ? ` Claim ${claim.id} ("${excerpt(claim.rootCause)}") is ${claim.status}.${say.touched(claim.touchedChecks)}`
      : '';
    if (!armed) return `${cause ? `Disarmed: ${cause}` : 'Not armed.'}${latest}`;
    return `Armed by ${armed.by}.${latest}${cause ? ` Changes are paused after ${cause}: resume or disarm.` : ''}`;
  },
};

const awaited = (snapshot: LoopSnapshot) => innermostState(snapshot.value) as say.Awaited;

export const isArmed = (snapshot: LoopSnapshot) => snapshot.context.armed !== undefined;

/** Where the loop stands and the next legal step, for the model. */
export const nextStep = (snapshot: LoopSnapshot) => say.nextStep(awaited(snapshot), snapshot.context);

function verdict(snapshot: LoopSnapshot, call: ToolCall): Opinion {
  const { context } = snapshot;
  if (!isArmed(snapshot) || awaited(snapshot) === 'disarming') return allow('The loop is not armed.');
  if (!isRisky(context, call))
    return allow(call.changes ? 'It is not in riskyTools.' : 'It cannot change the workspace.');
  const claim = openClaim(context);
  if (claim && awaited(snapshot) === 'editing') return allow(`Claim ${claim.id} is open.`);
  if (onlyRunsGates(context.gates, call)) return allow("It is a gate's own command.");
  if (awaited(snapshot) === 'experimenting' && runsExperiment(context, call))
    return allow('It is the listed experiment.');
  return {
    decision: 'deny',
    reason: `This ${call.tool} call can change the workspace, and did not run. ${nextStep(snapshot)}`,
  };
}

const allow = (reason: string): Opinion => ({ decision: 'allow', reason });

/** A listed tool is risky unless this very call is known to be a read. */
function isRisky({ limits: { riskyTools } }: LoopContext, call: ToolCall): boolean {
  if (!riskyTools) return call.changes;
  return (
    isListed(riskyTools, call) && (call.changes || call.kind === 'delegate' || call.kind === 'bookkeeping')
  );
}

const runsExperiment = ({ experiment = '', workspace }: LoopContext, call: ToolCall) =>
  call.shell?.canonical === commandFacts(experiment, workspace).canonical;
