import type { ToolCall } from '../../machines/calls/call.ts';
import { workflows } from '../../machines/workflow/session/concern.ts';
import { commandKey } from '../../machines/workflow/session/runs.ts';
import type { Session } from '../session/session.ts';
import { observeFiles } from '../workspace/observe.ts';

/** Once a workflow has started, any command may be cited as evidence, so it matters which files it ran on. */
export const mayBeCited = (session: Session, call: ToolCall) =>
  call.shell !== undefined && session.supervisor.find(workflows)?.matches('active') === true;

/** Ages evidence when a command has changed files, and tells those changes from later ones. */
export async function observeCitableRun(session: Session, call: ToolCall): Promise<void> {
  if (call.changes) await observeFiles(session, 'agent');
  const key = commandKey(call);
  const { runs, edits } = session.view(workflows).context;
  const run = runs.find((known) => known.key === key);
  if (run && run.edits < edits) await session.record({ type: 'command.wrote', key: run.key });
}
