import { callStatus } from '../../checks/result.ts';
import type { EventOf, SessionEvent } from '../../events.ts';
import { contentWords } from '../../falsification/similarity.ts';
import { gateStatus } from '../../gates/gate.ts';
import { excerpt } from '../../text/clip.ts';
import type { ClaimAdvised } from '../events.ts';
import type { Arm } from '../session/bandit.ts';
import { once, sum } from '../statistics.ts';
import {
  DAY_MS,
  emptyGate,
  type GateTally,
  type Incident,
  isSameGate,
  noCounts,
  type Tally,
} from './tally.ts';

export interface TallyContext {
  /** It stays the same object until something is counted, by which the store knows when to write it. */
  tally: Tally;
  /** The latest claim that was settled, and the advice on the latest that opened. */
  settled?: string;
  advice?: ClaimAdvised;
  /** The inquiry that awaits its reward. */
  inquiry?: Arm;
  /** The gates that the stricter schedule has made due, and those that failed at a stop in this turn. */
  due: string[];
  failedAtStop: string[];
  /** When the latest command began, for a host that does not time a gate. */
  gateStartedAt?: number;
}

type Update = Partial<TallyContext>;

const MAX_GATES = 40;
const MAX_CHECKS = 20;
const MAX_CAUSES = 12;
const CAUSE_CHARS = 160;

const counted = ({ tally }: TallyContext, change: Partial<Tally>) => ({ tally: { ...tally, ...change } });

/** Marks the event's day as active, and counts incidents on it. */
export function countOnDay(context: TallyContext, { at }: SessionEvent, incident?: Incident): Update {
  const { days } = context.tally;
  const day = Math.floor(at / DAY_MS);
  if (!incident && days[day]) return {};
  const counts = { ...days[day], ...(incident && { [incident]: (days[day]?.[incident] ?? 0) + 1 }) };
  return counted(context, { days: { ...days, [day]: counts } });
}

/** What a fork has copied from its parent is counted there. */
export function startAfresh(context: TallyContext, { at }: SessionEvent): Update {
  const { gates, origin } = context.tally;
  return {
    inquiry: undefined,
    due: [],
    failedAtStop: [],
    ...counted(context, {
      startedAt: at,
      origin: origin === 'own' ? 'fork' : origin,
      gates: gates.map((gate) => emptyGate(gate, gate.registered)),
      ...noCounts(),
      recovered: undefined,
    }),
  };
}

/** Of two gates with one id, the later in the list is the one in use. */
export function learnGates(context: TallyContext, { gates: armed }: EventOf<'loop.armed'>): Update {
  const { gates } = context.tally;
  const others = gates.filter((known) => !armed.some((gate) => isSameGate(gate, known)));
  const inUse = armed.map((gate) => gates.find((known) => isSameGate(gate, known)) ?? emptyGate(gate, false));
  const all = [...others, ...inUse];
  return counted(context, {
    gates: all.filter(({ registered }, index) => registered || index >= all.length - MAX_GATES),
  });
}

export function countGateRun(context: TallyContext, event: EventOf<'gate.finished'>): Update {
  const { gates, origin } = context.tally;
  const old = gates.findLast(({ id }) => id === event.gateId);
  // A subagent's run of a registered gate is also in its parent's journal.
  if (!old || (origin === 'subagent' && old.registered && event.ranBy === 'agent')) return {};
  const status = gateStatus(event.outcome);
  const startedAt = context.gateStartedAt;
  const ms = event.outcome.durationMs ?? (startedAt === undefined ? undefined : event.at - startedAt);
  const gate: GateTally = { ...old, [status]: old[status] + 1 };
  if (status !== 'inconclusive') gate.streak = status === 'passed' ? old.streak + 1 : 0;
  if (status !== 'inconclusive' && context.due.includes(gate.id)) gate.failedWhenDue ??= status === 'failed';
  if (ms !== undefined) Object.assign(gate, { timed: old.timed + 1, ms: old.ms + Math.round(ms) });
  return {
    gateStartedAt: undefined,
    due: context.due.filter((id) => id !== gate.id),
    ...counted(context, { gates: gates.map((known) => (known === old ? gate : known)) }),
  };
}

export function countCheck(context: TallyContext, { call, outcome }: EventOf<'call.finished'>): Update {
  const { checks } = context.tally;
  const command = call.shell?.check?.command ?? '';
  const old = checks.find((check) => check.command === command);
  const failed = (old?.failed ?? 0) + Number(callStatus(call, outcome) === 'failed');
  const others = checks.filter((check) => check !== old).slice(1 - MAX_CHECKS);
  return counted(context, { checks: [...others, { command, runs: (old?.runs ?? 0) + 1, failed }] });
}

export function countClaim(context: TallyContext, event: EventOf<'claim.settled'>): Update {
  const { id, kind, status } = event;
  if (status === 'withdrawn') return { settled: id };
  const { claims, causes, warned } = context.tally;
  const { strategy, pattern } = context.advice?.id === id ? context.advice : {};
  const falsified = status === 'falsified';
  const text = excerpt(event.rootCause, CAUSE_CHARS);
  const cause = { text, words: [...contentWords(text)].sort().join(' '), falsified };
  return {
    settled: id,
    inquiry: falsified ? `${kind} ${strategy?.variant ?? 'default'}` : undefined,
    ...counted(context, {
      claims: { ...claims, [kind]: sum(claims[kind], once(falsified)) },
      causes: [...causes, cause].slice(0, MAX_CAUSES),
      warned: pattern ? { ...warned, [pattern]: falsified } : warned,
    }),
  };
}

/** An inquiry has recovered when the very next claim is a repair that its gate bears out. */
export function rewardInquiry(context: TallyContext, event: SessionEvent): Update {
  const { inquiry, tally } = context;
  if (!inquiry) return {};
  const recovered = event.type === 'claim.settled' && event.repaired;
  return {
    inquiry: undefined,
    ...counted(context, {
      rewards: { ...tally.rewards, [inquiry]: sum(tally.rewards[inquiry], once(recovered)) },
      recovered: tally.recovered ?? recovered,
    }),
  };
}

export function closeTurn(context: TallyContext): Update {
  const { gates } = context.tally;
  const isFirst = (gate: GateTally) => gate.failedAtStop === undefined && gate.passed + gate.failed > 0;
  if (!gates.some(isFirst)) return { failedAtStop: [] };
  return {
    failedAtStop: [],
    ...counted(context, {
      gates: gates.map((gate) =>
        isFirst(gate) ? { ...gate, failedAtStop: context.failedAtStop.includes(gate.id) } : gate,
      ),
    }),
  };
}
