import type { RecordEvent, Recorder } from '../../actors/journal/recorder.ts';
import { judgeCall, judgeStop } from '../../actors/supervisor/verdicts.ts';
import { toolName, tools } from '../../actors/tools/tools.ts';
import { type CallRequest, describeCall } from '../../machines/calls/call.ts';
import { type CallResult, describeResult } from '../../machines/calls/outcome.ts';
import { isEditing } from '../../machines/checks/edits.ts';
import { falsification } from '../../machines/falsification/concern.ts';
import { gateRunBy } from '../../machines/gates/gate.ts';
import { factsWithoutDisk } from '../../machines/guard/without-disk.ts';
import { capture } from '../../machines/text/capture.ts';
import { Findings } from './findings.ts';
import type { Happening } from './run.ts';

/**
 * Plays one run to a session in observe mode. What was recorded has happened whatever the machines say, so each
 * refusal is withheld, and each call has its result.
 */
export class Playback {
  readonly findings = new Findings();
  readonly recorder: Recorder;
  steps = 0;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  play(happening: Happening, record: RecordEvent): void {
    switch (happening.type) {
      case 'prompt':
        record({ type: 'user.prompted', text: capture(happening.text, this.#info.settings.outputCapChars) });
        this.findings.endEpisodes();
        break;
      case 'request':
        record({ type: 'step.started' });
        break;
      case 'call':
        this.#playCall(happening.request, happening.result, record);
        break;
      case 'stop': {
        record({ type: 'stop.requested' });
        const judged = judgeStop(this.recorder.supervisor);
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
    const { supervisor, masker } = this.recorder;
    const { workspace, settings } = this.#info;
    const isOwn = tools.some((tool) => toolName(tool, settings) === request.tool);
    const call = masker.mask({
      ...describeCall(isOwn ? { ...request, kind: 'own' } : request, workspace),
      ...factsWithoutDisk(request, settings.feedforward),
    });
    const verdict = judgeCall(supervisor, call);
    this.steps++;
    record({ type: 'call.judged', call, verdict });
    if (verdict.withheld) this.findings.addRefusal(this.#step, verdict, call.digest);

    const outcome = describeResult(result, settings.outputCapChars, call.shell?.exitIsAnswer);
    record({ type: 'call.finished', call, outcome });
    if (call.shell && isEditing(call) && !outcome.isError)
      record({ type: 'files.changed', paths: [], by: 'agent' });
    const gate = gateRunBy(supervisor.view(falsification).context.gates, call);
    if (gate) record({ type: 'gate.finished', gateId: gate.id, ranBy: 'agent', outcome });
  }

  #collectNotices(record: RecordEvent): void {
    const withheld = this.recorder.supervisor.notices();
    if (withheld.length === 0) return;
    record({ type: 'notices.delivered', notices: [], withheld });
    for (const { kind, text } of withheld)
      if (kind !== 'status') this.findings.addNotice(this.#step, kind, text);
  }

  get #info() {
    return this.recorder.supervisor.context.session;
  }

  get #step(): number {
    return Math.max(this.steps - 1, 0);
  }
}
