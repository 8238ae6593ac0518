import { resolve } from 'node:path';
import type { Command } from 'commander';
import { findSettingsFiles } from '../../../actors/settings/files.ts';
import { applyFiles } from '../../../actors/settings/load.ts';
import { revokeTrust, trust } from '../../../actors/settings/trust.ts';
import { report, reporting } from '../output.ts';

export function register(program: Command): void {
  const command = reporting(
    program,
    'trust [folder]',
    "let a project's settings file set gates and rules, as it reads now",
  ).option('--revoke', 'take that back');
  command.action((folder = '.') => {
    const files = findSettingsFiles(folder);
    const file = files.find(({ scope }) => scope === 'project');
    if (!file)
      throw new Error(
        `There is no .steersman.yaml, .yml or .json in ${resolve(folder)}, or above it in its repository.`,
      );
    const trusted = !command.opts().revoke;
    if (trusted) applyFiles(files);
    (trusted ? trust : revokeTrust)(file);
    report(command, { file: file.path, trusted }, () =>
      trusted
        ? `${file.text.trimEnd()}\n\nTrusted ${file.path} as shown. It applies to new sessions, until it changes.`
        : `${file.path} is no longer trusted.`,
    );
  });
}
