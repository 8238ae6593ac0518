import type { Command } from 'commander';
import { HUMAN_DECISIONS, type HumanDecision } from '../../../actors/session/decisions.ts';
import { report, reporting } from '../output.ts';
import { withSession } from '../state.ts';

const DESCRIPTIONS: Record<HumanDecision, string> = {
  arm: 'arm the falsification loop with the gates of the settings',
  resume: 'let a loop whose frontier is exhausted go on',
  disarm: 'disarm the falsification loop',
};

export function register(program: Command): void {
  for (const decision of HUMAN_DECISIONS) {
    const command = reporting(program, `${decision} <session>`, DESCRIPTIONS[decision]);
    command.action((name: string) =>
      withSession(command, name, async ({ steersman, record }) => {
        const session = await steersman.join(record.id, { name: 'command line' });
        const standing = await session.decide(decision, 'command line');
        if (session.recorder.trouble)
          throw new Error(`The decision is not in the journal. ${session.recorder.trouble}`);
        report(command, session.status(), () => `${record.id}: ${standing}`);
      }),
    );
  }
}
