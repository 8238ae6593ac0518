import type { SessionEvent } from '../../machines/events.ts';
import { Supervisor, type SupervisorOptions } from '../supervisor/supervisor.ts';
import { EMPTY_HEAD, snapshotChecksum } from './chain.ts';
import { type Damage, parseEntry, walkChain } from './read.ts';
import type { Head, SessionRecord, Store } from './store.ts';

/** A session's machines at a position. With damage, that is the last sound one. */
export interface Replayed {
  /** Absent when not even the first entry is sound. */
  supervisor?: Supervisor;
  head: Head;
  damage?: Damage;
}

export interface ReplayOptions extends SupervisorOptions {
  /** The last position to fold. By default the head. */
  to?: number;
}

/** Rebuilds the machines from the journal alone, or goes on from an earlier position. It runs no effect. */
export async function replay(
  store: Store,
  record: SessionRecord,
  options: ReplayOptions,
  start: Replayed = { head: EMPTY_HEAD },
): Promise<Replayed> {
  let { supervisor, head } = start;
  const damage = await walkChain(
    store,
    record,
    (entry) => {
      const { event, seq, hash } = parseEntry(entry);
      supervisor = fold(supervisor, event, record.id, options);
      head = { seq, hash };
    },
    { from: head, to: options.to },
  );
  return { supervisor, head, damage };
}

/** The same state as {@link replay} gives, reached from the nearest snapshot that is fit to use. */
export async function restore(
  store: Store,
  record: SessionRecord,
  options: ReplayOptions,
): Promise<Replayed> {
  return replay(store, record, options, await nearestSnapshot(store, record, options));
}

async function nearestSnapshot(store: Store, { id, head }: SessionRecord, options: ReplayOptions) {
  const snapshot = await store.snapshot(
    id,
    options.charts.version,
    Math.min(options.to ?? head.seq, head.seq),
  );
  if (!snapshot) return undefined;
  const [entry] = await store.entries(id, snapshot.seq - 1, 1);
  if (!entry || snapshot.checksum !== snapshotChecksum(entry.hash, snapshot.state)) return undefined;
  const supervisor = revive(snapshot.state, options);
  return supervisor && { supervisor, head: { seq: entry.seq, hash: entry.hash } };
}

/** The machines in a saved state, if it is fit to use. */
export function revive(json: string, options: SupervisorOptions): Supervisor | undefined {
  try {
    const state = JSON.parse(json);
    return new Supervisor(state.context.session, options, state);
  } catch {
    return undefined; // A saved state is only a cache.
  }
}

/** Sends an event to a session's machines, and gives them. The first event makes them. */
export function fold(
  supervisor: Supervisor | undefined,
  event: SessionEvent,
  id: string,
  options: SupervisorOptions,
): Supervisor | undefined {
  const next =
    event.type === 'session.started' ? new Supervisor({ ...event.session, id }, options) : supervisor;
  next?.send(event);
  return next;
}

/** Stores the machines' state as of `head`. */
export async function saveSnapshot(store: Store, supervisor: Supervisor, head: Head): Promise<void> {
  const persisted = supervisor.persist();
  if (!persisted) return;
  const state = JSON.stringify(persisted);
  const { version } = supervisor.charts;
  const checksum = snapshotChecksum(head.hash, state);
  await store.saveSnapshot(supervisor.context.session.id, { seq: head.seq, version, checksum, state });
}
