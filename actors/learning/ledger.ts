import { foldProposal, inForce, type Proposals } from '../../machines/learning/proposals/ledger.ts';
import type { ProposalEvent } from '../../machines/learning/proposals/machine.ts';
import { chain, EMPTY_HEAD } from '../journal/chain.ts';
import { DamagedJournal, walkChain } from '../journal/read.ts';
import type { Head, Store } from '../journal/store.ts';
import { ledgerId, NOTHING_IN_FORCE } from './ledger-id.ts';

/** A project's proposals, folded from its chain. Rejects when that is damaged. */
export async function readLedger(
  store: Store,
  project: string,
): Promise<{ proposals: Proposals; head: Head }> {
  const proposals: Proposals = new Map();
  const record = await store.session(ledgerId(project));
  const damage =
    record && (await walkChain(store, record, ({ body }) => foldProposal(proposals, JSON.parse(body))));
  if (damage)
    throw new DamagedJournal(
      `The proposals of ${project} are damaged at entry ${damage.seq}: ${damage.problem}.`,
    );
  return { proposals, head: record?.head ?? EMPTY_HEAD };
}

/** Appends the events that `decide` gives, and gives the proposals after them. If another writer came first, it asks again. */
export async function extendLedger(
  store: Store,
  project: string,
  decide: (proposals: Proposals) => ProposalEvent[],
): Promise<Proposals> {
  const id = ledgerId(project);
  for (;;) {
    const { proposals, head } = await readLedger(store, project);
    const events = decide(proposals);
    const entries = chain(id, head, events);
    const last = entries.at(-1);
    const lastEvent = events.at(-1);
    if (!last || !lastEvent) return proposals;
    for (const event of events) foldProposal(proposals, event);
    const record = {
      id,
      workspace: project,
      head: { seq: last.seq, hash: last.hash },
      updatedAt: lastEvent.at,
      host: '',
      mode: '',
      refusals: 0,
      unverified: false,
      state: inForce(proposals).length > 0 ? 'in force' : NOTHING_IN_FORCE,
    };
    if (await store.append(record, head, entries)) return proposals;
  }
}
