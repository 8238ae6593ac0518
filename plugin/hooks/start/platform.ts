// Stands in for `@neon-rs/load` and `detect-libc` in the hook's bundle. To choose libsql's binary they write a whole
// process report, which takes longer than all the rest of a hook.
import { readFileSync } from 'node:fs';

export const [GLIBC, MUSL] = ['glibc', 'musl'];

const TARGETS: Record<string, string> = {
  'linux-x64': 'linux-x64-musl',
  'linux-arm64': 'linux-arm64-musl',
  'linux-arm': 'linux-arm-gnueabihf',
  'win32-x64': 'win32-x64-msvc',
};

/** libsql turns a musl target into a glibc one, or back, by {@link familySync}. */
export function currentTarget(): string {
  const machine = `${process.platform}-${process.arch}`;
  return TARGETS[machine] ?? machine;
}

export function familySync(): string | null {
  if (process.platform !== 'linux') return null;
  return readFileSync('/proc/self/maps', 'utf8').includes('/ld-musl-') ? MUSL : GLIBC;
}
