import { structuredPatch } from 'diff';
import { maskSecrets } from '../../machines/text/secrets.ts';
import type { HookHost } from '../hooks/adapters.ts';
import { attachmentEdits } from './attach.ts';
import { type FileChange, makeChange, planChanges } from './edits.ts';
import { dshCommands, runDsh } from './hosts/dsh.ts';
import { setups } from './hosts.ts';
import { commandLine, packageRoot } from './launcher.ts';
import type { Scope } from './setup.ts';

export interface InitOptions {
  scope: Scope;
  remove: boolean;
  dryRun: boolean;
  /** For dsh. */
  profiles?: string[];
}

export interface InitReport {
  changes: {
    action: 'create' | 'update' | 'delete' | 'run';
    target: string;
    what: string;
    lines?: string[];
  }[];
  nextSteps: string[];
}

/** Attaches Steersman to a host, or takes it away. Run again, it finds nothing to change. */
export async function init(host: HookHost | 'dsh', options: InitOptions): Promise<InitReport> {
  const { changes, nextSteps } = host === 'dsh' ? await initDsh(options) : initHooks(host, options);
  const fleeting = /[\\/](_npx|dlx)[\\/]/.test(packageRoot());
  const lasting =
    'This copy of Steersman is in a cache that gets emptied. Install it with "npm install -g", and run init again.';
  return {
    changes,
    nextSteps: options.remove
      ? []
      : [...(fleeting ? [lasting] : []), ...nextSteps, `Check the set-up with "steersman doctor ${host}".`],
  };
}

function initHooks(host: HookHost, { scope, remove, dryRun }: InitOptions): InitReport {
  const setup = setups[host];
  const planned = planChanges(attachmentEdits(setup, scope, remove), scope);
  if (!dryRun) for (const change of planned) makeChange(change, scope);
  return {
    changes: planned.map((change) => ({
      action: change.after === undefined ? 'delete' : change.before === undefined ? 'create' : 'update',
      target: change.path,
      what: change.what.join(' and '),
      ...(dryRun && !change.what.includes('skill') && { lines: changedLines(change) }),
    })),
    nextSteps: setup.nextSteps(scope),
  };
}

async function initDsh({ scope, remove, dryRun, profiles }: InitOptions): Promise<InitReport> {
  if (scope.name === 'project')
    throw new Error(
      'dsh loads plugins by profile, not by project. Run "steersman init dsh --profile NAME", and keep the project\'s settings in .steersman.yaml.',
    );
  const commands = dshCommands(profiles, remove);
  if (!dryRun) for (const command of commands) await runDsh(command);
  return {
    changes: commands.map((command) => ({
      action: 'run',
      target: commandLine(command),
      what: 'plugin, tools and skill',
    })),
    nextSteps: ['Start dsh anew.'],
  };
}

/** Only the lines that change, masked: these files hold other servers' keys. */
function changedLines({ before = '', after = '' }: FileChange): string[] {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: 0 });
  return hunks.flatMap(({ lines }) =>
    lines.filter((line) => /^[+-]/.test(line)).map((line) => shortened(maskSecrets(line))),
  );
}

const shortened = (line: string) => (line.length > 300 ? `${line.slice(0, 300)}…` : line.trimEnd());
