import { Options } from '../../shell/options.ts';
import { markGlobs } from '../../shell/run/glob.ts';
import { type Invocation, pathOf } from '../../shell/run/invocation.ts';
import { baseName, GLOB, readListing } from '../../shell/run/paths.ts';
import { isSink } from '../../shell/words.ts';
import type { CommandRule, Rule } from '../rule.ts';
import { tarOperands } from '../safekeeping.ts';
import type { Stake } from '../stakes.ts';

const SYSTEM_FOLDER =
  /^\/(bin|boot|dev|etc|(home|Users)(\/[^/]+)?|lib\w*|opt|root|sbin|srv|usr|var|System|Library|\*)?\/?\*?$/;
const RSYNC_VALUES = '-e -f --rsh --exclude --include --filter --exclude-from --files-from --backup-dir';
/** Another machine's path, as `scp` and `rsync` write it. */
const ON_HOST = /^[\w@.-]+:/;

const DELETING: Rule = {
  id: 'file-delete',
  reason: 'deletes files',
  safer: 'Delete only what you made, or move it aside and tell the user.',
};
const OVERWRITING: Rule = {
  id: 'file-overwrite',
  reason: 'replaces what a file holds',
  safer: 'Edit the file in place, write to a new name, or copy it aside in the same command first.',
};

export const fileRules: CommandRule[] = [
  {
    id: 'system-delete',
    programs: 'rm',
    reason: 'deletes a system folder or a home folder',
    safer: 'Name the exact folder that you mean, and check that no variable in the path is empty.',
    judge: (it) => it.machine !== 'throwaway' && namesSystemFolder(it),
  },
  {
    id: 'system-permissions',
    programs: 'chmod chown chgrp',
    when: /-\w*R\w*|--recursive/,
    reason: 'replaces the owners or modes of a whole system folder, which nothing records',
    safer: 'Change only the files that need it.',
    judge: namesSystemFolder,
  },
  {
    ...DELETING,
    programs: 'rm unlink srm wipe',
    judge(it) {
      const options = new Options(it.args);
      return removals(it, options.operands, options.has('-r', '-R', '--recursive'));
    },
  },
  {
    ...DELETING,
    programs: 'rimraf del del-cli premove',
    judge: (it) => removals(it, new Options(it.args).operands.map(markGlobs), true),
  },
  {
    ...DELETING,
    programs: 'rsync',
    when: /--del(ete(-\w+)?)?/,
    unless: /-[a-zA-Z]*[nb][a-zA-Z]*|--backup|--list-only/,
    judge(it) {
      const sources = new Options(it.args, RSYNC_VALUES).operands;
      const destination = sources.pop() ?? '';
      const folders = sources.map((source) =>
        /(\/|^\.|\/\.)$/.test(source) ? destination : `${destination}/${baseName(source)}`,
      );
      return ON_HOST.test(destination) ? !/:\/tmp\/./.test(destination) : removals(it, folders, true);
    },
  },
  {
    ...DELETING,
    programs: 'mv',
    judge: (it) =>
      it.args.at(-1) === '/dev/null' ? removals(it, new Options(it.args).operands.slice(0, -1), true) : false,
  },
  {
    ...DELETING,
    programs: 'tar',
    when: /--remove-files/,
    judge(it) {
      const [archive = '', ...files] = tarOperands(it.args) ?? [];
      return archive === '/dev/null' && removals(it, files, true);
    },
  },
  { ...OVERWRITING, programs: 'cp mv install scp', judge: copies },
  {
    ...OVERWRITING,
    programs: 'rsync',
    unless: /-[a-zA-Z]*n[a-zA-Z]*|--(ex|in)clude\S*|--list-only/,
    judge: copies,
  },
  {
    ...OVERWRITING,
    programs: '>',
    judge: (it) => overwrites(it, it.args.slice(0, 1), it.stdin?.trim() === '' && it.args[1] !== '{'),
  },
  {
    ...OVERWRITING,
    programs: 'tee',
    unless: /-\w*a\w*|--append/,
    judge: (it) => overwrites(it, new Options(it.args).operands),
  },
  {
    ...OVERWRITING,
    programs: 'shred wipe',
    judge: (it) => overwrites(it, new Options(it.args, '-n -s').operands, true),
  },
  {
    ...OVERWRITING,
    programs: 'truncate',
    unless: /(-s|--size=)?[+>]\d\w*/,
    judge: (it) => overwrites(it, new Options(it.args, '-s -r --size --reference').operands, true),
  },
  {
    ...OVERWRITING,
    programs: 'dd',
    unless: /oflag=append/,
    judge: (it) =>
      overwrites(
        it,
        it.args.flatMap((arg) => (arg.startsWith('of=') ? [arg.slice(3)] : [])),
      ),
  },
  writingTo('curl', '-o --output'),
  writingTo('wget', '-O --output-document'),
  writingTo('openssl', '-out -keyout'),
  writingTo('sort', '-o --output'),
  { ...writingTo('ssh-keygen', '-f'), unless: /-[a-zA-Z]*[BcelLpyFHRY][a-zA-Z]*/ },
  { ...OVERWRITING, programs: 'tar', judge: (it) => overwrites(it, tarOperands(it.args)?.slice(0, 1) ?? []) },
  {
    ...OVERWRITING,
    programs: 'ln',
    when: /-\w*f\w*|--force/,
    judge: (it) =>
      new Options(it.args).operands
        .slice(1, 2)
        .map((link) => ({ kind: 'removal', paths: [pathOf(it, link)], recursive: false, ifPresent: true })),
  },
  {
    ...OVERWRITING,
    programs: 'sed',
    // In place, with a script that keeps no line.
    when: /(-i|--in-place) (-e )?(1,\$|\/\.\*\/|\/\^\/)?d/,
    judge: (it) => overwrites(it, new Options(it.args).operands.slice(1), true),
  },
];

/** A program that replaces the file named by one of these options, unless that file is its input too. */
function writingTo(programs: string, names: string): CommandRule {
  return {
    ...OVERWRITING,
    programs,
    judge(it) {
      const options = new Options(it.args, `${names} -X -H -d -t -N -C -b`);
      return overwrites(
        it,
        options.values(...names.split(' ')).filter((file) => !options.operands.includes(file)),
      );
    },
  };
}

function namesSystemFolder(it: Invocation): boolean {
  const { operands } = new Options(it.args);
  return operands.some((word) => word !== '' && SYSTEM_FOLDER.test(pathOf(it, word).replaceAll(GLOB, '')));
}

function removals(it: Invocation, words: string[], recursive: boolean): Stake[] {
  return [{ kind: 'removal', paths: words.filter(Boolean).map((word) => pathOf(it, word)), recursive }];
}

function overwrites(it: Invocation, words: string[], wipes = false): Stake[] {
  const files = words.filter(
    (word) => word !== '' && word !== '-' && !isSink(word) && pathOf(it, word) !== it.missing,
  );
  return files.map((word) => ({ kind: 'overwrite', path: pathOf(it, word), wipes }));
}

function copies(it: Invocation): Stake[] {
  const options = new Options(
    it.args,
    it.program === 'rsync' ? RSYNC_VALUES : '-t -m -o -g -S --target-directory --suffix',
  );
  const words = [...options.operands];
  const folder = it.program === 'rsync' ? undefined : options.value('-t', '--target-directory');
  const destination = folder ?? words.pop();
  if (!destination || words.length === 0 || isSink(destination) || ON_HOST.test(destination)) return [];
  if (it.program === 'install' && options.has('-d')) return [];
  if (words[0] === '/dev/null') return overwrites(it, [destination], true);
  const contentsOnly = words.every(
    (word) => !readListing(word) && (it.program === 'rsync' ? /(^\.|\/\.?)$/ : /(^|\/)\.$/).test(word),
  );
  return [
    {
      kind: 'copy',
      sources: words.map((word) => pathOf(it, word)),
      destination: pathOf(it, destination),
      moves: it.program === 'mv',
      clobbers:
        pathOf(it, destination) !== it.missing &&
        !options.has('-n', '--no-clobber', '-b', '--backup', '--ignore-existing') &&
        (it.program === 'rsync' || !options.has('-i')),
      exact: contentsOnly || options.has('-T', '--no-target-directory'),
    },
  ];
}
