import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import { onTestFinished } from 'vitest';
import { findSession } from '../../actors/journal/find-session.ts';
import { openStore } from '../../actors/journal/open-store.ts';
import { parseEntry, walkChain } from '../../actors/journal/read.ts';
import type { Place } from './harness.ts';

/** A project whose gate passes once `add` adds. */
export const BROKEN_PROJECT = {
  'add.js': 'exports.add = (a, b) => a - b;\n',
  'check.js':
    "const sum = require('./add.js').add(2, 3);\nconsole.log('2 + 3 gave', sum);\nprocess.exit(sum === 5 ? 0 : 1);\n",
  'package.json': '{ "scripts": { "test": "node check.js" } }\n',
};

export const GATES = [{ id: 'test', command: 'node check.js' }];
export const STRICT = { mode: 'strict', gateRegistry: GATES } as const;

/** Throwaway folders for one test, with `files` in the workspace. */
export function makePlace(files: Record<string, string> = BROKEN_PROJECT, under = tmpdir()) {
  const root = realpathSync(mkdtempSync(join(under, 'steersman-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const place = {
    root,
    home: join(root, 'home'),
    workspace: join(root, 'project'),
    stateDir: join(root, 'state'),
  };
  mkdirSync(place.home);
  mkdirSync(place.workspace);
  function put(path: string, content: string) {
    mkdirSync(dirname(join(place.workspace, path)), { recursive: true });
    writeFileSync(join(place.workspace, path), content);
  }
  for (const [path, content] of Object.entries(files)) put(path, content);
  return { ...place, put, text: (path: string) => readFileSync(join(place.workspace, path), 'utf8') };
}

/** A session's events. It throws if the chain is damaged. */
export async function journalOf({ stateDir }: Pick<Place, 'stateDir'>, name = 'last') {
  const store = openStore({ stateDir });
  const record = await findSession(store, name);
  const events = [];
  const damage = await walkChain(store, record, (entry) => events.push(parseEntry(entry).event));
  await store.close();
  if (damage) throw new Error(`Damaged at ${damage.seq}: ${damage.problem}`);
  return { ...record, events, of: (type: string) => events.filter((event) => event.type === type) };
}

/** Changes the journal behind Steersman's back. */
export function editJournal({ stateDir }: Pick<Place, 'stateDir'>, sql: string) {
  const database = new Database(join(stateDir, 'journal.db'), { timeout: 5000 });
  database.exec(sql);
  database.close();
}
