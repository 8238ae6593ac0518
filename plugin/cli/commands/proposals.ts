import type { Command } from 'commander';
import { decideProposal, findProposal, reviewProposals } from '../../../actors/learning/proposals.ts';
import { PROPOSAL_DECISIONS, type ProposalDecision } from '../../../machines/learning/proposals/machine.ts';
import {
  describeOutcome,
  describeVerdict,
  type Proposal,
} from '../../../machines/learning/proposals/wording.ts';
import { failCheck, report, reporting, table, timestamp } from '../output.ts';
import { PROJECT_OPTION, projectIn } from '../project.ts';
import { withStore } from '../state.ts';

const DESCRIPTIONS: Record<ProposalDecision, string> = {
  approve: 'put a proposal into force for new sessions of its project',
  reject: 'turn a proposal down, so that it is not made again',
  revert: 'take an approved proposal out of force',
};

export function register(program: Command): void {
  const proposals = program
    .command('proposals')
    .description('list, approve, reject or revert the changes that the journals suggest');

  const list = reporting(proposals, 'list', 'list the proposals, with their evidence and predictions', {
    isDefault: true,
  }).option(...PROJECT_OPTION);
  // As the default, it is also handed any misspelt command.
  list.allowExcessArguments().hook('preAction', ({ args: [word] }) => {
    if (word !== undefined)
      throw new Error(`Expected list, show, approve, reject or revert, but got "${word}".`);
  });
  list.action((options: { project?: string }) =>
    withStore(list, async (store) => {
      const { proposals, damaged } = await reviewProposals(store, await projectIn(store, options.project));
      report(
        list,
        proposals,
        () => proposals.map(describe).join('\n\n') || 'The sessions so far support no proposal.',
      );
      for (const problem of damaged) failCheck(problem);
    }),
  );

  const show = reporting(proposals, 'show <id>', 'show one proposal');
  show.action((name: string) =>
    withStore(show, async (store) => {
      await reviewProposals(store, (await findProposal(store, name)).project);
      const proposal = await findProposal(store, name);
      report(show, proposal, () => describe(proposal));
    }),
  );

  for (const decision of PROPOSAL_DECISIONS) {
    const command = reporting(proposals, `${decision} <id>`, DESCRIPTIONS[decision]);
    command.action((name: string) =>
      withStore(command, async (store) => {
        const proposal = await decideProposal(store, name, decision, 'command line');
        report(command, proposal, () => `${describe(proposal)}\n\n${describeOutcome(proposal)}`);
      }),
    );
  }
}

function describe({
  id,
  standing,
  title,
  project,
  quoted,
  effect,
  evidence,
  madeAt,
  prediction,
  decisions,
}: Proposal): string {
  const rows = [
    ['project', project],
    quoted && [quoted.label, quoted.text],
    ['effect', effect],
    ['evidence', `${evidence} (${timestamp(madeAt).slice(0, 10)})`],
    prediction && ['prediction', prediction.text],
    prediction && ['test', prediction.test],
    prediction && prediction.status !== 'untested' && ['result', describeVerdict(prediction)],
    decisions.length > 0 && [
      'next',
      decisions.map((decision) => `steersman proposals ${decision} ${id}`).join(', or '),
    ],
  ];
  return `${id}  ${standing}  ${title}\n${table(rows.filter((row) => !!row)).replace(/^/gm, '  ')}`;
}
