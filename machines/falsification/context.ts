import type { Notice } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import type { KnownGate } from '../gates/gate.ts';
import type { GateRuns } from '../gates/runs.ts';
import type { Variant } from '../learning/session/variants.ts';
import type { Settings } from '../settings/settings.ts';
import type { Dossier } from './challenge.ts';
import type { ArmedBy, ClaimProposal, Expectation, HypothesisProposal } from './events.ts';

export interface Claim extends ClaimProposal {
  id: string;
  status: 'open' | 'corroborated' | 'falsified' | 'withdrawn';
  /** For a repair: the surviving hypothesis that it acts on. */
  hypothesisId?: string;
  /** Digests of the gate's failures: its baseline first, then each that extended the claim. */
  failures: string[];
  extensions: number;
  edited: boolean;
  /** Steps with edits since the gate last ran. */
  editSteps: number;
  /** Tests and gate scripts that were edited before it passed. */
  touchedChecks?: string[];
}

export interface Hypothesis extends HypothesisProposal {
  id: string;
  expect: Expectation;
  /** The experiment's command in its one spelling. */
  canonical: string;
  status: 'open' | 'survived' | 'refuted' | 'void' | 'dropped';
  /** Hypotheses of one round are each other's rivals. */
  round: number;
  /** The falsified claim that they answer. */
  claimId: string;
  /** Absent for the agent's own. */
  by?: 'challenger';
}

export interface LoopContext {
  limits: Pick<Settings, 'backstopRounds' | 'noveltyRejectLimit' | 'maxEditStepsPerClaim' | 'riskyTools'>;
  mode: Settings['mode'];
  toolName: string;
  workspace: string;
  /** A subagent's loop is armed only by a stall of its own: otherwise its parent's governs it. */
  isSubagent: boolean;
  /** The gates of the settings. */
  registry: Settings['gateRegistry'];
  /** The gates of the armed loop, or else of the settings. */
  gates: KnownGate[];
  runs: GateRuns;
  /** From approved proposals: the gates that wait for a turn's end, and the strategy for the latest claim. */
  milestoneOnly: string[];
  variant?: Variant;
  armingBy?: ArmedBy;
  armed?: { by: ArmedBy; at: number };
  /** Why the loop last disarmed, is about to disarm, or is exhausted. */
  cause?: string;
  /** The latest claims and hypotheses. Those from `episode` on are about the failure at hand. */
  claims: Claim[];
  hypotheses: Hypothesis[];
  episode: { claim: number; round: number };
  counts: { claims: number; hypotheses: number; rounds: number; requests: number };
  /** The experiment that is running, as the model listed it. */
  experiment?: string;
  /** Tests and gate scripts edited since the loop armed or a gate last passed for a claim. */
  touchedChecks: string[];
  dossier: Dossier;
  noveltyRefusals: number;
  /** Steps in a row with a violation. */
  violations: number;
  step: { edited: boolean; violated: boolean };
  /** The answer to the model's latest step of the protocol. */
  reply?: { text: string; isError: boolean };
  notices: Notice[];
}

/** What a guard or an action gets. */
export interface Input {
  context: LoopContext;
  event: SessionEvent;
}

export function initialContext(
  { settings, workspace, parent, learned }: SessionInfo,
  gates: KnownGate[],
): LoopContext {
  const { backstopRounds, noveltyRejectLimit, maxEditStepsPerClaim, riskyTools } = settings;
  return {
    limits: { backstopRounds, noveltyRejectLimit, maxEditStepsPerClaim, riskyTools },
    mode: settings.mode,
    toolName: settings.falsificationToolName,
    workspace,
    isSubagent: parent !== undefined,
    registry: settings.gateRegistry,
    gates,
    runs: {},
    milestoneOnly: learned?.milestoneOnly ?? [],
    claims: [],
    hypotheses: [],
    episode: { claim: 0, round: 0 },
    counts: { claims: 0, hypotheses: 0, rounds: 0, requests: 0 },
    touchedChecks: [],
    dossier: { task: [], results: [], challenged: [] },
    noveltyRefusals: 0,
    violations: 0,
    step: { edited: false, violated: false },
    notices: [],
  };
}

export const openClaim = ({ claims }: LoopContext) => claims.find(({ status }) => status === 'open');

export const gateOf = ({ gates }: LoopContext, claim: Claim | undefined) =>
  gates.find(({ id }) => id === claim?.predictedGateId);

/** The claims that this episode has falsified. */
export const falsifiedClaims = ({ claims, episode }: LoopContext) =>
  claims.filter(({ id, status }) => status === 'falsified' && Number(id.slice(1)) > episode.claim);

export const episodeHypotheses = ({ hypotheses, episode }: LoopContext) =>
  hypotheses.filter(({ round }) => round > episode.round);

/** The hypotheses of the latest round, or those of them with one status. */
export const rivals = (context: LoopContext, status?: Hypothesis['status']) =>
  episodeHypotheses(context).filter(
    (hypothesis) => hypothesis.round === context.counts.rounds && (!status || hypothesis.status === status),
  );
