import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { editPrompt } from '../../../actors/session/prompts.ts';
import type { Session } from '../../../actors/session/session.ts';
import { workflowOf } from '../../../actors/session/workflows.ts';
import { excerpt } from '../../../machines/text/clip.ts';
import { byId, unknownId } from '../../../machines/workflow/lists.ts';
import { verdictOf } from '../../../machines/workflow/machine.ts';
import { effectivePrompt } from '../../../machines/workflow/task/task.ts';
import { describeEdit, headline } from '../../../machines/workflow/wording.ts';
import { wholeNumber } from '../options.ts';
import { report, reporting, table, timestamp } from '../output.ts';
import { withSession } from '../state.ts';

const VIA = 'command line';

export function register(program: Command): void {
  const prompt = program.command('prompt').description("read and edit the prompts of a workflow's tasks");
  const reading = (usage: string, description: string) =>
    reporting(prompt, usage, description).option('--workflow <id>', 'the workflow (default: the active one)');
  const editing = (usage: string, description: string) =>
    reading(usage, description)
      .requiredOption('--reason <text>', 'why; the model is told')
      .option('--expect-revision <n>', 'refuse unless the workflow is at this revision', wholeNumber);

  reading('list <session>', 'list the tasks with their effective prompts').action(list);
  reading('show <session> <task>', "print a task's effective prompt")
    .option('--revision <n>', 'an earlier revision; 1 is the baseline', wholeNumber)
    .action(show);
  reading('history <session> <task>', "list the revisions of a task's prompt").action(history);
  editing('revise <session> <task>', "replace a task's prompt, which voids its evidence and its dependents'")
    .addOption(new Option('--text <text>', 'the new prompt').conflicts('file'))
    .option('--file <path>', 'a file with the new prompt, or - for stdin')
    .action(async (name: string, taskId: string, { text, file }, command: Command) =>
      edit(command, name, taskId, { text: text ?? (await readPrompt(file)) }),
    );
  editing('rollback <session> <task>', 'make an earlier text the effective prompt again')
    .argument('<revision>', 'the prompt revision to go back to; 1 is the baseline', wholeNumber)
    .action((name: string, taskId: string, rollbackTo: number, _, command: Command) =>
      edit(command, name, taskId, { rollbackTo }),
    );
}

function list(name: string, _: unknown, command: Command) {
  return inSession(command, name, async (session) => {
    const workflow = workflowOf(session, command.opts().workflow);
    const { id: workflowId, revision } = workflow.context;
    const tasks = workflow.context.tasks.map((task) => ({
      id: task.id,
      title: task.title,
      state: task.state,
      prompt: effectivePrompt(task),
    }));
    const rows = tasks.map(({ id, state, prompt }) => [
      id,
      state,
      String(prompt.revision),
      prompt.source,
      excerpt(prompt.text, 60),
    ]);
    report(
      command,
      { workflowId, revision, verdict: verdictOf(workflow), tasks },
      () => `${headline(workflow)}\n${table([['TASK', 'STATE', 'PROMPT', 'SOURCE', 'TEXT'], ...rows])}`,
    );
  });
}

function show(name: string, taskId: string, { revision }: { revision?: number }, command: Command) {
  return inSession(command, name, async (session) => {
    const task = taskOf(command, session, taskId);
    const shown = revision === undefined ? effectivePrompt(task) : task.prompts[revision - 1];
    if (!shown) throw new Error(`The prompt of task "${taskId}" has revisions 1 to ${task.prompts.length}.`);
    report(command, shown, () => shown.text);
  });
}

function history(name: string, taskId: string, _: unknown, command: Command) {
  return inSession(command, name, async (session) => {
    const { prompts } = taskOf(command, session, taskId);
    const rows = prompts.map(({ revision, source, actor, at, reason = '' }) => [
      String(revision),
      source,
      actor,
      timestamp(at),
      excerpt(reason),
    ]);
    report(command, prompts, () => table([['PROMPT', 'SOURCE', 'BY', 'AT', 'REASON'], ...rows]));
  });
}

function edit(
  command: Command,
  name: string,
  taskId: string,
  change: { text: string } | { rollbackTo: number },
) {
  const { workflow: workflowId, reason, expectRevision: expectedRevision } = command.opts();
  return inSession(command, name, async (session) => {
    const workflow = await editPrompt(
      session,
      { workflowId, taskId, reason, expectedRevision, ...change },
      VIA,
    );
    const { id, revision, promptEdits } = workflow.context;
    const { to, invalidated } = promptEdits.at(-1) ?? {};
    report(
      command,
      { workflowId: id, revision, verdict: verdictOf(workflow), taskId, promptRevision: to, invalidated },
      () => `${describeEdit(workflow)}\n${headline(workflow)}`,
    );
  });
}

function taskOf(command: Command, session: Session, id: string) {
  const { tasks } = workflowOf(session, command.opts().workflow).context;
  const task = byId(tasks, id);
  if (!task) throw new Error(unknownId('task', id, tasks));
  return task;
}

const inSession = (command: Command, name: string, work: (session: Session) => Promise<void>) =>
  withSession(command, name, async ({ steersman, record }) =>
    work(await steersman.join(record.id, { name: VIA })),
  );

/** A file's text. Windows editors and PowerShell save UTF-16, with a mark that says so. */
async function readPrompt(path?: string): Promise<string> {
  if (path === undefined) throw new Error('Give the new prompt with --text or --file.');
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path));
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below, with the file's name.
  }
  throw new Error(`${path} is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.`);
}
