const TARGETS: Record<string, string> = {
  'linux-x64': 'linux-x64-musl',
  'linux-arm64': 'linux-arm64-musl',
  'linux-arm': 'linux-arm-gnueabihf',
  'win32-x64': 'win32-x64-msvc',
};

/**
 * Stands in for `@neon-rs/load` in the hook's bundle. That finds the C library by writing a whole process report,
 * which takes longer than the rest of a hook. libsql looks again by itself, and turns musl into glibc where it must.
 */
export function currentTarget(): string {
  const machine = `${process.platform}-${process.arch}`;
  return TARGETS[machine] ?? machine;
}
