import type { RecordEvent } from '../../actors/journal/recorder.ts';
import type { Supervisor } from '../../actors/supervisor/supervisor.ts';
import { judgeCall, judgeStop } from '../../actors/supervisor/verdicts.ts';
import { isOwnTool } from '../../actors/tools/tools.ts';
import { type CallRequest, describeCall } from '../../machines/calls/call.ts';
import { type CallResult, describeResult } from '../../machines/calls/outcome.ts';
import { isEditing } from '../../machines/checks/edits.ts';
import { falsification } from '../../machines/falsification/concern.ts';
import { gateRunBy } from '../../machines/gates/gate.ts';
import { factsWithoutDisk } from '../../machines/guard/without-disk.ts';
import { capture } from '../../machines/text/capture.ts';
import { maskSecrets } from '../../machines/text/secrets.ts';
import { Findings } from './findings.ts';
import type { Happening } from './run.ts';

/**
 * Plays one run to a session in observe mode. What was recorded has happened whatever the machines say, so each
 * refusal is withheld, and each call has its result.
 */
export class Playback {
  readonly findings = new Findings();
  readonly #supervisor: Supervisor;
  steps = 0;

  constructor(supervisor: Supervisor) {
    this.#supervisor = supervisor;
  }

  play(happening: Happening, record: RecordEvent): void {
    switch (happening.type) {
      case 'prompt':
        record({ type: 'user.prompted', text: capture(happening.text, this.#info.settings.outputCapChars) });
        this.findings.endEpisodes();
        break;
      case 'request':
        record({ type: 'step.started' });
        return;
      case 'call':
        this.#playCall(happening.request, happening.result, record);
        break;
      case 'stop': {
        record({ type: 'stop.requested' });
        const judged = judgeStop(this.#supervisor);
        record(judged);
        if (judged.verdict.withheld) this.findings.addRefusal(this.#step, judged.verdict, 'stop');
        break;
      }
      case 'turnEnd':
        record({ type: 'turn.ended' });
    }
    this.#collectNotices(record);
  }

  #playCall(request: CallRequest, result: CallResult, record: RecordEvent): void {
    const supervisor = this.#supervisor;
    const { workspace, settings } = this.#info;
    const isOwn = isOwnTool(settings, request.tool);
    const bare = describeCall(isOwn ? { ...request, kind: 'own' } : request, workspace);
    // A finding quotes the start of these, and a secret that is cut short can no longer be recognised.
    bare.command &&= maskSecrets(bare.command);
    bare.args &&= maskSecrets(bare.args);
    const call = bare.changes ? { ...bare, ...factsWithoutDisk(request, []) } : bare;
    const verdict = judgeCall(supervisor, call);
    this.steps++;
    record({ type: 'call.judged', call, verdict });
    if (verdict.withheld) this.findings.addRefusal(this.#step, verdict, call.digest);

    const outcome = describeResult(result, settings.outputCapChars, call.shell?.exitIsAnswer);
    if (outcome.failed) outcome.output = maskSecrets(outcome.output);
    record({ type: 'call.finished', call, outcome });
    if (call.shell && isEditing(call) && !outcome.isError)
      record({ type: 'files.changed', paths: [], by: 'agent' });
    const gate = gateRunBy(supervisor.view(falsification).context.gates, call);
    if (gate) record({ type: 'gate.finished', gateId: gate.id, ranBy: 'agent', outcome });
  }

  #collectNotices(record: RecordEvent): void {
    const withheld = this.#supervisor.notices();
    if (withheld.length === 0) return;
    record({ type: 'notices.delivered', notices: [], withheld });
    for (const { kind, text } of withheld)
      if (kind !== 'status') this.findings.addNotice(this.#step, kind, text);
  }

  get #info() {
    return this.#supervisor.context.session;
  }

  get #step(): number {
    return Math.max(this.steps - 1, 0);
  }
}
