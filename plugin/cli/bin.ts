#!/usr/bin/env node
// The `steersman` command. It is built as CommonJS, since starting Node's module loader costs a hook several milliseconds.
import { join } from 'node:path';
import { stateDirOf } from '../../actors/journal/open-store.ts';
import type * as Hook from '../hooks/main.ts';
import { cachingLoader } from '../hooks/start/code-cache.ts';
import { lazyRequire } from '../hooks/start/lazy-require.ts';

async function main([command, host = '', ...flags]: string[]): Promise<unknown> {
  if (command !== 'hook') return startCommandLine();
  const loader = cachingLoader(join(__dirname, 'hook'), join(stateDirOf(), 'code-cache'), lazyRequire(require));
  const hook = loader.require('./hook.cjs') as typeof Hook;
  if (!hook.isHookHost(host) || flags.some((flag) => flag !== hook.UNLESS_USER_FLAG))
    return startCommandLine();
  const sort = await hook.runHook(host, { unlessUserHook: flags.length > 0 });
  if (sort) loader.keep(sort);
  // An orderly end would close SQLite for good, which waits for the disk.
  return process.exit();
}

const COMMAND_LINE = './cli.js';
const startCommandLine = () => import(COMMAND_LINE);

void main(process.argv.slice(2));
