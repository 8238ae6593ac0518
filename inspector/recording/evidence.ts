import type { Entry } from '../../actors/journal/read.ts';
import type { Supervisor } from '../../actors/supervisor/supervisor.ts';
import { inconclusiveCause } from '../../machines/calls/outcome.ts';
import { falsification } from '../../machines/falsification/concern.ts';
import {
  type Claim,
  type Hypothesis,
  type LoopContext,
  openClaim,
} from '../../machines/falsification/context.ts';
import { testedBy } from '../../machines/falsification/hypotheses.ts';
import { gateStatus } from '../../machines/gates/gate.ts';

export interface EvidenceNode {
  kind: 'loop' | 'claim' | 'gate' | 'hypothesis' | 'experiment' | 'proposal';
  seq: number;
  title: string;
  text?: string;
  note?: string;
  command?: string;
  output?: string;
  /** Each status that it has had, with the position from which it held. */
  statuses: { seq: number; status: string }[];
  children: EvidenceNode[];
}

type Fields = Omit<EvidenceNode, 'seq' | 'statuses' | 'children'> & { status?: string };

/** Gathers claims, gate results, hypotheses and experiments into a tree. The machine itself keeps only the latest. */
export class Evidence {
  readonly roots: EvidenceNode[] = [];
  readonly #byId = new Map<string, EvidenceNode>();
  #before?: LoopContext;
  #seq = 0;

  add(entry: Entry, supervisor: Supervisor): void {
    const loop = supervisor.find(falsification)?.context;
    if (!loop) return;
    const before = this.#before ?? loop;
    this.#before = loop;
    this.#seq = entry.seq;
    this.#addEvent(entry, before, loop);
    if (loop.claims !== before.claims)
      for (const claim of loop.claims) this.#track(claim.id, describeClaim(claim));
    if (loop.hypotheses === before.hypotheses) return;
    for (const one of loop.hypotheses) this.#track(one.id, describeHypothesis(one), one.claimId);
  }

  #addEvent({ event }: Entry, before: LoopContext, loop: LoopContext): void {
    switch (event.type) {
      case 'loop.armed':
        this.#insert({ kind: 'loop', title: `Armed by ${event.by}` });
        break;
      case 'loop.resumed':
        this.#insert({ kind: 'loop', title: 'Resumed by the user' });
        break;
      case 'loop.disarmed':
        this.#insert({ kind: 'loop', title: `Disarmed: ${event.reason}` });
        break;
      case 'gate.finished': {
        const { gateId, outcome, ranBy } = event;
        const claim = openClaim(before);
        const command = before.gates.find(({ id }) => id === gateId)?.command;
        const note = `Run by ${ranBy === 'agent' ? 'the agent' : 'Steersman'}; ${inconclusiveCause(outcome) ?? `exit ${outcome.exitCode}`}.`;
        this.#insert(
          {
            kind: 'gate',
            title: `Gate ${gateId}`,
            status: gateStatus(outcome),
            command,
            note,
            output: outcome.output,
          },
          claim?.predictedGateId === gateId ? claim.id : undefined,
        );
        break;
      }
      case 'experiment.finished': {
        const { experimentCommand: command, outcome, changed } = event;
        const status = inconclusiveCause(outcome) ? 'inconclusive' : `exit ${outcome.exitCode}`;
        const note = changed.length > 0 ? `It changed ${changed.join(', ')}.` : undefined;
        for (const { id } of testedBy(before, command))
          this.#insert(
            { kind: 'experiment', title: 'Experiment', status, command, note, output: outcome.output },
            id,
          );
        break;
      }
      case 'claim.proposed':
      case 'hypotheses.proposed': {
        if (!loop.reply?.isError) break;
        const [title, text] =
          event.type === 'claim.proposed'
            ? ['Claim', event.rootCause]
            : ['Hypotheses', event.hypotheses.map((one) => one.text).join('\n')];
        this.#insert({ kind: 'proposal', title, text, note: loop.reply.text, status: 'refused' });
      }
    }
  }

  #track(id: string, fields: Fields & { status: string }, parent?: string): void {
    const node = this.#byId.get(id) ?? this.#insert(fields, parent);
    this.#byId.set(id, node);
    node.note = fields.note;
    if (node.statuses.at(-1)?.status !== fields.status)
      node.statuses.push({ seq: this.#seq, status: fields.status });
  }

  #insert({ status, ...fields }: Fields, parent = ''): EvidenceNode {
    const seq = this.#seq;
    const node = { ...fields, seq, statuses: status ? [{ seq, status }] : [], children: [] };
    (this.#byId.get(parent)?.children ?? this.roots).push(node);
    return node;
  }
}

function describeClaim(claim: Claim) {
  const note = [
    claim.hypothesisId && `Acts on ${claim.hypothesisId}.`,
    `Predicts that gate ${claim.predictedGateId} ${claim.predictedOutcome ? 'passes' : 'fails'}.`,
    claim.touchedChecks && `It passed after edits to ${claim.touchedChecks.join(', ')}.`,
  ];
  const { id, rootCause: text, status } = claim;
  return { kind: 'claim' as const, title: `Claim ${id}`, text, status, note: note.filter(Boolean).join(' ') };
}

function describeHypothesis({ id, text, status, expect, predictedObservable }: Hypothesis) {
  const expected = [
    expect.exitCode !== undefined && `exit ${expect.exitCode}`,
    expect.outputIncludes && `"${expect.outputIncludes}" in the output`,
    expect.outputExcludes && `no "${expect.outputExcludes}" in the output`,
  ];
  const note = `${predictedObservable ? `Predicts: ${predictedObservable}\n` : ''}Expects ${expected.filter(Boolean).join(' and ')}.`;
  return { kind: 'hypothesis' as const, title: `Hypothesis ${id}`, text, status, note };
}
