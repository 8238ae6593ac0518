import * as z from 'zod/mini';
import type { EventBody } from '../../machines/events.ts';
import { falsification, isArmed, nextStep } from '../../machines/falsification/concern.ts';
import { openClaim } from '../../machines/falsification/context.ts';
import { claimSchema, experimentSchema, hypothesisSchema } from '../../machines/falsification/events.ts';
import { parseInput } from '../../machines/settings/parse.ts';
import { settle } from '../effects/settle.ts';
import { governing } from '../session/governing.ts';
import type { Session } from '../session/session.ts';
import { checkpointClaim, observeFiles } from '../workspace/observe.ts';
import { rollBackClaim } from '../workspace/rollback/in-session.ts';
import { defineTool, Refusal } from './tool.ts';

const hypothesesSchema = z.object({ hypotheses: z.array(hypothesisSchema).check(z.maxLength(8)) });

const parameters = z.object({
  action: z.enum(['claim', 'verify', 'hypotheses', 'experiment', 'rollback']),
  ...z.partial(claimSchema).shape,
  ...z.partial(hypothesesSchema).shape,
  ...z.partial(experimentSchema).shape,
});

export const falsificationTool = defineTool({
  name: (settings) => settings.falsificationToolName,
  description:
    'While the falsification loop is armed, changes need an open claim. claim: a rootCause, a predictedGateId and ' +
    'whether it will pass (predictedOutcome). verify: run that gate. After a falsified claim, hypotheses: two or more ' +
    'rivals, each with an experimentCommand that changes no file and what to expect if it is true (default: exit 0). ' +
    'experiment: run one listed experimentCommand. rollback: undo the edits of the falsified claim.',
  parameters,
  isUsable(session) {
    const { registry = [], cause } = session.supervisor.find(falsification)?.context ?? {};
    return registry.length > 0 || cause !== undefined || governing(session) !== undefined;
  },
  async run(args, caller, signal) {
    const event = toEvent(args);
    const session = governing(caller) ?? caller;
    if (!event) {
      await rollBackClaim(session);
      return `${await findings(session)}\n${nextStep(session.view(falsification))}`;
    }
    // What was changed before a claim must not count as its first edit.
    if (event.type === 'claim.proposed') await observeFiles(session, 'agent');
    const reply = await session.transact((record) => {
      record(event);
      return session.view(falsification).context.reply;
    });
    const claim =
      event.type === 'claim.proposed' && !reply?.isError && openClaim(session.view(falsification).context);
    if (claim) await checkpointClaim(session, claim.id, claim.rootCause);
    await settle(session, signal);
    const text = [reply?.text, await findings(session)].filter(Boolean).join('\n');
    const loop = session.view(falsification);
    const saysWhatNext = text.includes(`${loop.context.toolName} {`) || (text && !isArmed(loop));
    const answer = saysWhatNext ? text : `${text}\n${nextStep(loop)}`.trim();
    if (reply?.isError) throw new Refusal(answer);
    return answer;
  },
});

/** A rollback is no step of the loop, and so has no event. */
function toEvent(args: z.output<typeof parameters>): EventBody | undefined {
  const what = `arguments of "${args.action}"`;
  switch (args.action) {
    case 'claim':
      return { type: 'claim.proposed', ...parseInput(claimSchema, args, what) };
    case 'verify':
      return { type: 'verification.requested' };
    case 'hypotheses':
      return { type: 'hypotheses.proposed', ...parseInput(hypothesesSchema, args, what) };
    case 'experiment':
      return { type: 'experiment.requested', ...parseInput(experimentSchema, args, what) };
    case 'rollback':
      return undefined;
  }
}

/** What the machines have to say, given here as the tool's answer and not again as a notice. */
function findings(session: Session): Promise<string> {
  return session.transact((record) => {
    const notices = session.supervisor.notices();
    if (notices.length > 0) record({ type: 'notices.delivered', notices });
    return notices.map(({ text }) => text).join('\n');
  });
}
