import { summarise } from '../../supervisor/status.ts';
import type { Supervisor, SupervisorOptions } from '../../supervisor/supervisor.ts';
import { EMPTY_HEAD } from '../chain.ts';
import { describeDamage, parseEntry, verifyChain } from '../read.ts';
import { fold, saveSnapshot } from '../replay.ts';
import { LEDGER_PREFIX, type Store } from '../store.ts';
import { eventSchema, firstEventSchema } from './lines.ts';
import { type ReadChain, readChains } from './read-chains.ts';

/** What became of one chain. With a `problem`, none of it was stored. */
export interface Imported {
  id: string;
  added: number;
  problem?: string;
}

/**
 * Stores each sound chain of an export, all or nothing. A chain that the store has already is left alone, one that
 * it has the start of is continued, and one that differs from the store's is refused.
 */
export async function* importChains(
  store: Store,
  lines: AsyncIterable<string> | Iterable<string>,
  options: SupervisorOptions,
): AsyncGenerator<Imported> {
  for await (const chain of readChains(lines)) {
    const result = chain.problem ?? (await importChain(store, chain, options));
    const { id } = chain.header;
    yield typeof result === 'number' ? { id, added: result } : { id, added: 0, problem: result };
  }
}

/** Gives the number of entries added, or why the chain is refused. */
async function importChain(
  store: Store,
  chain: ReadChain,
  options: SupervisorOptions,
): Promise<number | string> {
  const { id, head, updatedAt } = chain.header;
  const known = await store.session(id);
  const after = known?.head ?? EMPTY_HEAD;
  if (known) {
    const damage = await verifyChain(store, known);
    if (damage) return describeDamage(id, damage).replace(/^The journal(.*)\.$/, "this store's journal$1");
    const shared = Math.min(after.seq, head.seq);
    const [stored] = await store.entries(id, shared - 1, 1);
    if (stored?.hash !== chain.entries[shared - 1]?.hash)
      return 'this store has another journal under that id';
    if (after.seq >= head.seq) return 0;
  }

  const supervisor = id.startsWith(LEDGER_PREFIX) ? undefined : replayChain(chain, options);
  if (typeof supervisor === 'string') return supervisor;
  const summary = supervisor ? summarise(supervisor) : chain.header.summary;
  if (!summary) return 'its header has no summary';
  const entries = chain.entries.slice(after.seq);
  if (!(await store.append({ ...summary, id, head, updatedAt }, after, entries)))
    return 'it was written to during the import';
  if (supervisor) await saveSnapshot(store, supervisor, head);
  return entries.length;
}

/** Anyone can compute hashes, so a sound chain may still be no session. Gives its machines, or why it has none. */
function replayChain({ header, entries }: ReadChain, options: SupervisorOptions): Supervisor | string {
  let supervisor: Supervisor | undefined;
  for (const entry of entries) {
    const { event, seq } = parseEntry(entry);
    const isFit =
      eventSchema.safeParse(event).success &&
      (seq === 1 ? firstEventSchema.safeParse(event).success : event.type !== 'session.started');
    if (isFit) supervisor = fold(supervisor, event, header.id, options);
    // With no observer, an actor's error is thrown later, where nothing can catch it.
    if (seq === 1) supervisor?.actor.subscribe({ error: () => {} });
    if (!isFit || supervisor?.actor.getSnapshot().status !== 'active')
      return `entry ${seq} is no event of a session`;
  }
  return supervisor ?? 'it has no entries';
}
