import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { byProject } from '../../machines/learning/insights/insights.ts';
import type { Change } from '../../machines/learning/proposals/change.ts';
import { decisionEvents, type Proposals, review } from '../../machines/learning/proposals/ledger.ts';
import type { ProposalDecision } from '../../machines/learning/proposals/machine.ts';
import { describeProposal, type Proposal } from '../../machines/learning/proposals/wording.ts';
import { DamagedJournal } from '../journal/read.ts';
import { LEDGER_PREFIX, type Store } from '../journal/store.ts';
import { extendLedger, readLedger } from './ledger.ts';
import { storedTallies } from './tallies.ts';

export interface Reviewed {
  /** Those that await a decision come first. */
  proposals: Proposal[];
  /** What is wrong with each ledger that could not be read. */
  damaged: string[];
}

const STANDINGS = ['proposed', 'approved', 'reverted', 'rejected', 'lapsed'];
const ID_LENGTH = 12;

/**
 * Brings the proposals of one project, or of all, up to date with the journals: tests the approved ones on new
 * sessions, and proposes what the evidence supports. It puts nothing into force, and takes nothing out.
 */
export async function reviewProposals(store: Store, project?: string): Promise<Reviewed> {
  const tallies = byProject(await storedTallies(store, { workspace: project }));
  const projects = project ? [project] : new Set([...tallies.keys(), ...(await ledgerProjects(store))]);
  const reviewed = await eachProject(projects, (project) => {
    const idOf = (change: Change) => hash('sha256', `${project} ${stringify(change)}`).slice(0, ID_LENGTH);
    const sessions = tallies.get(project) ?? [];
    return extendLedger(store, project, (known) =>
      review(known, { project, sessions, at: Date.now(), idOf }),
    );
  });
  reviewed.proposals.sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing));
  return reviewed;
}

/** The proposal that an id, or a unique prefix of one, names. */
export async function findProposal(store: Store, name: string): Promise<Proposal> {
  const { proposals, damaged } = await eachProject(
    await ledgerProjects(store),
    async (project) => (await readLedger(store, project)).proposals,
  );
  const prefix = name.trim().toLowerCase();
  const [found, ...others] = proposals.filter(({ id }) => prefix && id.startsWith(prefix));
  if (!found) throw new Error([`No proposal's id starts with "${name}".`, ...damaged].join(' '));
  if (others.length > 0)
    throw new Error(
      `"${name}" fits more than one proposal: ${[found, ...others].map(({ id }) => id).join(', ')}.`,
    );
  return found;
}

/**
 * Journals a person's decision, which `via` says how it came, and gives the proposal as it then stands. Sessions
 * that start afterwards go by it. Rejects, with the cause, when it does not apply.
 */
export async function decideProposal(
  store: Store,
  name: string,
  decision: ProposalDecision,
  via: string,
): Promise<Proposal> {
  const { id, project } = await findProposal(store, name);
  // Nobody should approve on evidence that has lapsed since it was listed.
  if (decision === 'approve') await reviewProposals(store, project);
  await extendLedger(store, project, (known) => decisionEvents(known, { id, decision, via, at: Date.now() }));
  return findProposal(store, id);
}

const ledgerProjects = async (store: Store) =>
  (await store.sessions({ prefix: LEDGER_PREFIX })).map(({ workspace }) => workspace);

/** One damaged ledger must not hide the others. */
async function eachProject(projects: Iterable<string>, read: (project: string) => Promise<Proposals>) {
  const all: Reviewed = { proposals: [], damaged: [] };
  for (const project of projects) {
    try {
      const known = await read(project);
      for (const proposal of known.values()) all.proposals.push(describeProposal(project, proposal, known));
    } catch (error) {
      if (!(error instanceof DamagedJournal)) throw error;
      all.damaged.push(error.message);
    }
  }
  return all;
}
