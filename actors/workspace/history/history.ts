import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { ToolCall } from '../../../machines/calls/call.ts';
import type { CheckpointReason } from '../../../machines/workspace/events.ts';
import { entryAt } from '../capture/content.ts';
import { ancestors, isWithin } from '../paths.ts';
import type { Workspace } from '../workspace.ts';
import { namedByScripts } from './credit.ts';
import { Ledger, type LedgerRecord, type Sighting } from './ledger.ts';
import { type Step, stepsOf } from './steps.ts';

export interface Checkpoint {
  /** `start`, then `1`, `2` and so on. */
  id: string;
  at: number;
  tree: string;
  reason: CheckpointReason;
  /** The claim or the command that it came before. */
  label: string;
  /** The session that took it, which may be a subagent. */
  session: string;
}

type Call = Pick<ToolCall, 'id' | 'kind' | 'command' | 'args' | 'paths' | 'cwd'>;

/** A session's checkpoints, and its agent's changes. A subagent shares those of the session at the top. */
export class History {
  readonly workspace: Workspace;
  readonly #ledger: Ledger;
  readonly #session: string;
  readonly #realRoot: string;

  constructor(workspace: Workspace, session: string, topSession = session) {
    this.workspace = workspace;
    this.#session = session;
    this.#realRoot = realPath(workspace.root);
    this.#ledger = new Ledger(workspace.store, topSession);
  }

  /** Keeps the files as they are now, or as the given capture has them. */
  async checkpoint(reason: CheckpointReason, label: string, captured?: string): Promise<Checkpoint> {
    const tree = captured ?? (await this.workspace.capture());
    const record = { at: Date.now(), tree, reason, label, session: this.#session };
    this.#ledger.append({ type: 'checkpoint', ...record });
    const id = this.checkpoints().findLast((each) => isRecordOf({ type: 'checkpoint', ...record }, each))?.id;
    return { id: id ?? 'start', ...record };
  }

  checkpoints(): Checkpoint[] {
    const records = this.#ledger.read().filter((record) => record.type === 'checkpoint');
    const first = records[0]?.reason === 'start' ? 0 : 1;
    return records.map(({ type: _, ...record }, index) => ({ id: `${first + index || 'start'}`, ...record }));
  }

  /** Whether anything has been recorded, and not pruned since. */
  get hasBegun(): boolean {
    return this.#ledger.exists;
  }

  /** Notes the files before a call, and gives their capture. For an edit, only the files that it names are read. */
  async beforeCall(call: Call): Promise<string | undefined> {
    await this.workspace.store.create();
    const sighting = await this.#sight(call);
    const command = 'tree' in sighting ? (call.command ?? call.args ?? '') : undefined;
    this.#ledger.append({ type: 'before', at: Date.now(), call: this.#key(call), command, ...sighting });
    return 'tree' in sighting ? sighting.tree : undefined;
  }

  async afterCall(call: Call): Promise<void> {
    const at = Date.now();
    const sighting = await this.#sight(call);
    this.#ledger.append({
      type: 'after',
      at,
      call: this.#key(call),
      named: namedByScripts(call.command ?? '', resolve(this.workspace.root, call.cwd ?? '.')),
      ...sighting,
    });
  }

  /** The agent's changes: all of them, or those since a checkpoint and up to another. */
  steps(since?: Checkpoint, until?: Checkpoint): Promise<Step[]> {
    const records = this.#ledger.read();
    const place = (mark: Checkpoint) => records.findIndex((record) => isRecordOf(record, mark));
    return stepsOf(records.slice(since && place(since), until && place(until)), this.workspace.store);
  }

  /** What the latest call with this id changed. */
  stepsOfCall(id: string): Promise<Step[]> {
    const records = this.#ledger
      .read()
      .filter((record) => 'call' in record && record.call.endsWith(` ${id}`));
    return stepsOf(records.slice(-2), this.workspace.store);
  }

  /** An absolute path as captures name it. Outside the workspace, it starts with `../`. */
  pathOf(absolute: string): string {
    if (absolute === this.workspace.root) return '';
    return this.#relative(join(realPath(dirname(absolute)), basename(absolute)));
  }

  /** The reverse of {@link pathOf}. */
  locate(path: string): string {
    return resolve(this.#realRoot, path);
  }

  #relative(real: string): string {
    return relative(this.#realRoot, real).split(sep).join('/');
  }

  #key(call: Call): string {
    return `${this.#session} ${call.id}`;
  }

  async #sight({ kind, paths, cwd = '.' }: Call): Promise<Sighting> {
    const { root, store } = this.workspace;
    if (kind !== 'edit' || !paths) return { tree: await this.workspace.capture() };
    const named = paths.map((path) => resolve(root, cwd, path));
    // An edit of a link writes to its target, and may create the folders above either.
    const edited = named.flatMap((path) => [this.pathOf(path), this.#relative(realPath(path))]);
    const all = new Set(edited.flatMap((path) => (isOutside(path) ? [path] : [...ancestors(path), path])));
    return {
      files: [...all].map((path) => [
        path,
        entryAt(this.locate(path), isOutside(path) ? undefined : store) ?? null,
      ]),
    };
  }
}

function isRecordOf(record: LedgerRecord, { at, tree, reason }: Checkpoint): boolean {
  return record.type === 'checkpoint' && record.at === at && record.tree === tree && record.reason === reason;
}

/** Whether a path lies beyond what a checkpoint covers. */
export function isOutside(path: string): boolean {
  return isWithin(path, '..') || isWithin(path, '.git');
}

/** Resolves the links in a path whose last parts may not exist. */
function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}
