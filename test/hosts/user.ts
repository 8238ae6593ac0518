import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../harness/install.ts';
import { makePlace } from '../harness/place.ts';

export const BIN = join(ROOT, 'dist/steersman.cjs');
const PATH = [
  join(ROOT, 'test/hosts/pinned/node_modules/.bin'),
  dirname(process.execPath),
  process.env.PATH,
].join(delimiter);

/** A person with a fresh home folder and one project, who runs programs in it. Nothing of the real environment leaks in. */
export function makeUser(files?: Record<string, string>) {
  const place = makePlace(files);
  const env = { PATH, HOME: place.home, TMPDIR: join(place.root, 'tmp'), STEERSMAN_HOME: place.stateDir };
  mkdirSync(env.TMPDIR);
  const run = (program: string, args: string[], { env: more = {}, ...options } = {}) =>
    execa(program, args, {
      cwd: place.workspace,
      extendEnv: false,
      env: { ...env, ...more },
      reject: false,
      ...(!('input' in options) && { stdin: 'ignore' }),
      ...options,
    });
  function putHome(path: string, content: string) {
    mkdirSync(dirname(join(place.home, path)), { recursive: true });
    writeFileSync(join(place.home, path), content);
  }
  return {
    ...place,
    env,
    run,
    putHome,
    steersman(args: string[], { under = [], ...options } = {}) {
      const [program, ...rest] = [...under, process.execPath, BIN, ...args];
      return run(program, rest, options);
    },
    configure: (settings: object) =>
      putHome(
        `${process.platform === 'darwin' ? 'Library/Preferences' : '.config'}/steersman/config.json`,
        JSON.stringify(settings),
      ),
  };
}

export type User = ReturnType<typeof makeUser>;
