#!/usr/bin/env node
// The `steersman` command. It is built as CommonJS, since starting Node's module loader costs a hook several milliseconds.
import { join } from 'node:path';
import { stateDirOf } from '../../actors/journal/open-store.ts';
import type * as Hook from '../hooks/main.ts';
import { loadCached } from '../hooks/start/code-cache.ts';
import { lazyRequire } from '../hooks/start/lazy-require.ts';

async function main([command, host = '', ...flags]: string[]): Promise<unknown> {
  if (command !== 'hook') return startCommandLine();
  const { exports: hook, keep } = loadCached<typeof Hook>(
    join(__dirname, 'hook.cjs'),
    join(stateDirOf(), 'code-cache'),
    lazyRequire(require),
  );
  if (!hook.isHookHost(host) || flags.some((flag) => flag !== hook.UNLESS_USER_FLAG))
    return startCommandLine();
  const sort = await hook.runHook(host, { unlessUserHook: flags.length > 0 });
  if (sort) keep(sort);
  return process.exit();
}

const COMMAND_LINE = './cli.js';
const startCommandLine = () => import(COMMAND_LINE);

void main(process.argv.slice(2));
