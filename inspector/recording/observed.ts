import { createInspector, type StatelyInspectionEvent } from '@statelyai/inspect';
import { configure } from 'safe-stable-stringify';
import type { AnyActorRef, InspectionEvent } from 'xstate';
import type { SessionRecord } from '../../actors/journal/store.ts';
import { stateName } from '../../machines/state.ts';
import type { Catalogue } from '../chart/catalogue.ts';
import type { ActorState, Frame, Span } from './frame.ts';
import { OBSERVED_HOST, type Recordings } from './recording.ts';
import { Tracer } from './tracer.ts';

/** A system that runs longer goes on in a new recording, and only the latest recordings are kept. */
const EVENTS_PER_RECORDING = 10_000;
const KEPT_RECORDINGS = 20;

const stringify = configure({ maximumDepth: 10 });

interface Take {
  record: SessionRecord;
  bodies: string[];
  /** The frame before the first event, then one for each. */
  frames: Frame[];
}

/** One root actor and its descendants. */
interface System {
  tracer: Tracer;
  /** Stately's inspector passes events on a moment later, in order. These are what it leaves out of each snapshot. */
  pending: ActorState[];
  take?: Take;
}

/** Records any XState actors in memory, one recording for each root actor. */
export class ObservedActors implements Recordings {
  readonly #catalogue: Catalogue;
  readonly #systems = new Map<string, System>();
  readonly #takes = new Map<string, Take>();
  readonly #stately = createInspector({ send: (event) => this.#receive(event) });
  #count = 0;

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  readonly inspect = (event: InspectionEvent): void => {
    const system = this.#systems.get(event.rootId) ?? { tracer: new Tracer(this.#catalogue), pending: [] };
    this.#systems.set(event.rootId, system);
    system.tracer.inspect(event);
    if (event.type !== '@xstate.snapshot') return;
    const state = system.tracer.describe(event.actorRef as AnyActorRef);
    system.pending.push(state);
    system.tracer.moves.delete(state.path);
    this.#stately.inspect.next?.(event);
  };

  async list(limit: number) {
    return [...this.#takes.values()]
      .reverse()
      .slice(0, limit)
      .map(({ record }) => record);
  }

  async find(id: string) {
    return this.#takes.get(id)?.record;
  }

  async entries(id: string, { after, to }: Span) {
    const bodies = this.#takes.get(id)?.bodies.slice(after, to) ?? [];
    return bodies.map((body, index) => ({ seq: after + index + 1, body }));
  }

  async reel(id: string, { after, to }: Span) {
    return { first: after, frames: this.#takes.get(id)?.frames.slice(after, to + 1) ?? [] };
  }

  #receive(inspected: StatelyInspectionEvent): void {
    const system = this.#systems.get(inspected.rootId ?? '');
    const traced = system?.pending.shift();
    if (inspected.type !== '@xstate.snapshot' || !system || !traced) return;
    const take = this.#takeFor(system, traced);
    const at = Number(inspected.createdAt);
    const seq = take.bodies.push(stringify({ at, actor: traced.name, ...inspected.event }) ?? '');
    const before = take.frames.at(-1) ?? [];
    const { context, output, error } = inspected.snapshot as Record<string, unknown>;
    const move = traced.move
      ? { ...traced.move, seq }
      : before.find(({ path }) => path === traced.path)?.move;
    const frame = withActor(before, { ...traced, move, context: context ?? { output, error } });
    take.frames.push(frame);

    const { value, status } = frame[0] ?? traced;
    const state = value === undefined ? status : stateName(value);
    take.record = { ...take.record, state, head: { seq, hash: `${take.record.id}:${seq}` }, updatedAt: at };
    this.#takes.delete(take.record.id);
    this.#takes.set(take.record.id, take);
    for (const id of [...this.#takes.keys()].slice(0, -KEPT_RECORDINGS)) this.#drop(id);
  }

  #takeFor(system: System, { path }: ActorState): Take {
    if (system.take && system.take.bodies.length < EVENTS_PER_RECORDING) return system.take;
    const [root = path] = path.split('/');
    const record = {
      id: `${root}-${++this.#count}`,
      host: OBSERVED_HOST,
      workspace: root,
      mode: '',
      state: '',
      refusals: 0,
      unverified: false,
      head: { seq: 0, hash: '' },
      updatedAt: 0,
    };
    system.take = { record, bodies: [], frames: [system.take?.frames.at(-1) ?? []] };
    return system.take;
  }

  #drop(id: string): void {
    this.#takes.delete(id);
    for (const [rootId, { take, pending }] of this.#systems)
      if (take?.record.id === id && pending.length === 0) this.#systems.delete(rootId);
  }
}

/** A frame with one actor's new state. An actor that had ended leaves once a sibling starts. */
function withActor(frame: Frame, actor: ActorState): Frame {
  const index = frame.findIndex(({ path }) => path === actor.path);
  if (index >= 0) return frame.with(index, actor);
  const staying = frame.filter(({ status, depth }) => status === 'active' || depth < actor.depth);
  const order = ({ path }: ActorState) => path.replaceAll('/', '\0');
  return [...staying, actor].sort((a, b) => (order(a) < order(b) ? -1 : 1));
}
