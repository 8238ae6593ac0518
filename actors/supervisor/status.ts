import { falsification } from '../../machines/falsification/concern.ts';
import { gear } from '../../machines/gear/machine.ts';
import { gearReadings } from '../../machines/gear/readings.ts';
import { tally } from '../../machines/learning/tally/machine.ts';
import { innermostState, stateName } from '../../machines/state.ts';
import { stop } from '../../machines/stop/machine.ts';
import type { SessionSummary } from '../journal/store.ts';
import type { Supervisor } from './supervisor.ts';

/** What a list of sessions shows of one. */
export function summarise(supervisor: Supervisor): SessionSummary {
  const { session, refusals } = supervisor.context;
  const loop = supervisor.find(falsification);
  return {
    host: session.host,
    workspace: session.workspace,
    mode: session.settings.mode,
    state: loop ? innermostState(loop.value) : 'broken',
    refusals,
    unverified: supervisor.find(stop)?.context.unverified !== undefined,
    ...(session.parent && { parent: session.parent }),
    tally: session.recorded ? undefined : supervisor.find(tally)?.context.tally,
  };
}

export type Status = ReturnType<typeof statusOf>;

/** Where a session stands, and why, machine by machine. */
export function statusOf(supervisor: Supervisor) {
  const { session, calls } = supervisor.context;
  const controller = supervisor.find(gear);
  const working = supervisor.ask((concern, snapshot) => ({
    id: concern.id,
    state: stateName(snapshot.value),
    report: concern.report(snapshot),
  }));
  const machines = supervisor.charts.concerns.map(
    ({ id }) =>
      working.find((machine) => machine.id === id) ?? {
        id,
        state: 'broken',
        report: `It threw: ${supervisor.errors[id]}`,
      },
  );
  const { tally: _, ...summary } = summarise(supervisor);
  return {
    id: session.id,
    ...summary,
    machines,
    readings: controller && gearReadings(controller, calls),
  };
}

/** A status as plain lines. */
export function describeStatus({ id, mode, host, workspace, refusals, machines, readings }: Status): string {
  const width = Math.max(...machines.map((machine) => machine.id.length));
  const figures = Object.entries(readings ?? {}).map(([name, value]) => `${name} ${value}`);
  return [
    `Session ${id}: ${mode} mode in ${host}, ${refusals} refused, workspace ${workspace}`,
    ...machines.map(({ id, state, report }) => `${id.padEnd(width)}  ${report} [${state}]`),
    figures.join(', '),
  ].join('\n');
}
