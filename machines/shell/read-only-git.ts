import { names, Options } from './options.ts';

const READERS = names(`
  annotate blame cat-file check-attr check-ignore cherry count-objects describe diff diff-files diff-index
  diff-tree for-each-ref grep log ls-files ls-tree merge-base name-rev range-diff rev-list rev-parse shortlog
  show show-branch show-ref status var version whatchanged`);

const LISTING_VALUES = '--contains --no-contains --merged --no-merged --points-at --sort --format';
const LISTING_OPTION =
  /^(-[arvl]+|-n\d*|--(all|remotes|verbose|list|show-current|(no-)?(contains|merged|color|column)|points-at|sort|format)(=.*)?)$/;

/** Git's own options, which come before the subcommand. The operands are the subcommand and its arguments. */
export function gitOptions(args: readonly string[]): Options {
  return new Options(args, '-C -c --git-dir --work-tree --namespace --config-env', true);
}

/** Whether `git ARGS` only reads. */
export function gitOnlyReads(all: string[]): boolean {
  const global = gitOptions(all);
  if (global.has('--config-env', '--exec-path')) return false;
  if (
    !global
      .values('-c')
      .every((setting) => /^(color\.\w+=\w+|core\.(pager=cat|quotepath=\w+))$/i.test(setting))
  ) {
    return false;
  }
  const [command, ...args] = global.operands;
  if (command === undefined) return true;
  if (args.some((arg) => /^(--(ou|op|ext-d)|-[a-zA-Z]*O)/.test(arg) && arg !== '--ours')) return false;
  if (READERS.has(command)) return true;
  const first = args[0] ?? '';
  switch (command) {
    case 'branch':
    case 'tag': {
      const options = new Options(args, LISTING_VALUES);
      const lists = options.operands.length === 0 || options.has('-l', '--list');
      return lists && args.every((arg) => arg[0] !== '-' || LISTING_OPTION.test(arg));
    }
    case 'config':
      return (
        /^(get|list)$/.test(first) ||
        args.some((arg) => /^(-l|--list|--get(-all|-regexp)?)$/.test(arg)) ||
        (args.length === 1 && /^\w+\./.test(first))
      );
    case 'reflog':
      return !args.some((arg) => /^(expire|delete|drop|write)$/.test(arg));
    case 'remote':
      return /^(-v|--verbose|(show|get-url)( .*)?|)$/.test(args.join(' '));
    case 'stash':
      return first === 'list' || first === 'show';
    case 'submodule':
      return first === '' || first === 'status';
    case 'worktree':
      return first === 'list';
    default:
      return false;
  }
}
