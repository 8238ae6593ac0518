import { hash } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findSettingsFiles } from '../../../actors/settings/files.ts';
import { locateState, mentions } from '../../../actors/settings/location.ts';
import { isTrusted } from '../../../actors/settings/trust.ts';
import type { SettingsInput } from '../../../machines/settings/settings.ts';
import { cacheFolder } from './cache-folder.ts';

/** {@link locateState}, which remembers a `stateDir` for as long as the files stay the same, and so parses them once. */
export async function locateStateQuickly(folder: string): Promise<SettingsInput> {
  const files = findSettingsFiles(folder);
  // A database's address may hold a password, and is never copied.
  if (mentions(files, 'databaseUrl')) return locateState(folder);
  if (!mentions(files, 'stateDir')) return {};
  const memo = join(cacheFolder(), hash('sha256', JSON.stringify([files, files.map(isTrusted)])));
  try {
    return JSON.parse(readFileSync(memo, 'utf8'));
  } catch {
    const { stateDir } = await locateState(folder);
    remember(memo, JSON.stringify({ stateDir }));
    return { stateDir };
  }
}

function remember(memo: string, json: string): void {
  try {
    writeFileSync(`${memo}.${process.pid}`, json, { mode: 0o600 });
    renameSync(`${memo}.${process.pid}`, memo);
  } catch {
    // The files are parsed again next time.
  }
}
