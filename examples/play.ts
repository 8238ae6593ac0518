import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { type Place, runHarness, steersman } from '../test/harness/harness.ts';
import { ROOT } from '../test/harness/install.ts';
import { type Call, call, type Step } from '../test/harness/model.ts';

/** A piece of work for the control plane. Its models are scripted; its harness, files and checks are real. */
export interface Example {
  /** Its folder under `examples/`. */
  name: string;
  task: string;
  gateRegistry: { id: string; command: string }[];
  /** The agent's steps until the person edits a prompt. */
  before: Call[];
  edit: { taskId: string; text: string; reason: string };
  after: Call[];
  closing: string;
  /** Each role's steps, over all its runs. */
  auditors: Record<string, Call[]>;
}

export const update = (taskId: string, args: object) => call('cybersyn_task_update', { taskId, ...args });
export const verifyBy = (taskId: string, gateId: string, more = {}) =>
  update(taskId, { status: 'verified', evidence: [{ gateId }], ...more });
export const audit = (taskId: string, more = {}) =>
  call('cybersyn_audit_plan', { taskId, dispatch: true, requiredForGate: true, ...more });
export const inspect = () => call('cybersyn_inspect');
export const findings = (...list: object[]) => call('structured_output', { findings: list });

/** Plays an example in the real harness, and gives the run. `say` gets each line of the story as it happens. */
export async function play(example: Example, place: Place, say = (_who: string, _text: string) => {}) {
  const { name, task, gateRegistry, before, edit, after, closing, auditors } = example;
  cpSync(join(ROOT, 'examples', name, 'project'), place.workspace, { recursive: true });

  let lastTool = '';
  const told =
    (next: () => Promise<Call | string>): Step =>
    async ({ fresh }) => {
      for (const { role, text } of fresh) {
        if (role === 'tool' ? /^(cybersyn|bash)/.test(lastTool) : text.startsWith('[Steersman]'))
          say(role === 'tool' ? 'result' : 'notice', text);
      }
      const step = await next();
      lastTool = typeof step === 'string' ? '' : step.tool;
      say('model', typeof step === 'string' ? step : describeCall(step));
      return step;
    };
  async function personEdits() {
    const change = ['--text', edit.text, '--reason', edit.reason];
    const { stdout, stderr } = await steersman(place, ['prompt', 'revise', 'last', edit.taskId, ...change]);
    say('person', `steersman prompt revise ${edit.taskId}\n${stdout}${stderr}`);
    return call('cybersyn_inspect', { taskId: edit.taskId });
  }

  const script = [...before.map(always), personEdits, ...after.map(always), always(closing)].map(told);
  const subagents = Object.fromEntries(
    Object.entries(auditors).map(([role, steps]) => [`You are the ${role} auditor`, steps]),
  );
  return runHarness(place, { task, settings: { gateRegistry }, script, subagents });
}

const always = (step: Call | string) => async () => step;

function describeCall({ tool, args }: Call): string {
  const { command, file_path, taskId, status, model, item } = args as Record<string, { id?: string }>;
  return [tool, command, file_path, taskId, status, (model ?? item)?.id].filter(Boolean).join(' ');
}
