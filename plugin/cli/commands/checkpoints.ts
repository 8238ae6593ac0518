import type { Command } from 'commander';
import { storedHistory } from '../../../actors/workspace/checkpoints.ts';
import { describeCheckpoints } from '../../../actors/workspace/history/describe.ts';
import type { Kept } from '../../../machines/workspace/events.ts';
import { report, reporting, table, timestamp } from '../output.ts';
import { withSession } from '../state.ts';

const HEADER = ['CHECKPOINT', 'TAKEN', 'CHANGED', 'WHEN'];

export function register(program: Command): void {
  const command = reporting(
    program,
    'checkpoints <session>',
    "list the checkpoints of a session's workspace",
  );
  command.action((name: string) =>
    withSession(command, name, async ({ store, record, steersman }) => {
      const checkpoints = await describeCheckpoints(await storedHistory(store, record, steersman.stateDir));
      const rows = checkpoints.map(({ id, at, changed, label }) => [id, timestamp(at), `${changed}`, label]);
      const skipped = new Map(checkpoints.flatMap((each) => each.skipped).map((each) => [each.path, each]));
      report(command, checkpoints, () =>
        rows.length > 0
          ? table([HEADER, ...rows]) + listKept('Skipped', [...skipped.values()])
          : noCheckpoints(record.id),
      );
    }),
  );
}

export const noCheckpoints = (id: string) =>
  `Session ${id} has no checkpoints: it changed nothing, they were pruned, they are on the machine where it ran, or its workspace could not be read (see \`steersman status ${id}\`).`;

/** Paths with their reasons under a heading, to follow other text. */
export function listKept(heading: string, kept: Kept[]): string {
  return kept.length > 0
    ? `\n\n${heading}:\n${table(kept.map(({ path, reason }) => ['', showPath(path), reason]))}`
    : '';
}

/** A path on one line. */
export const showPath = (path: string) => (/[\p{Cc}\p{Cs}]/u.test(path) ? JSON.stringify(path) : path);
