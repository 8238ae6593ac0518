import { names, Options } from '../options.ts';
import { gitOptions } from '../read-only-git.ts';
import { UNKNOWN } from '../words.ts';
import { type Invocation, pathOf } from './invocation.ts';
import { baseName, isLiteral, listingWord, parentOf, readListing, withoutSlash } from './paths.ts';
import type { Trace } from './state.ts';

/** Filters whose output is taken to name at most what their input names. */
const PASSING = names('head tail sort uniq tac shuf');
/** Filters that pick a path out of each line of a listing. */
const CUTTING = names('awk cut sed tr');
const MAX_FILTERS = 8;
const SILENT = names(': true false mkdir touch rm');

/** What a program would print, as far as a later part of the command could depend on it. */
export function predictOutput(invocation: Invocation, trace: Trace): string {
  const { program, args, cwd, stdin } = invocation;
  const listing = () => `${listingWord({ cwd, program, args, filters: [] })}\n`;
  if (SILENT.has(program)) return '';
  if (PASSING.has(program)) return stdin ?? UNKNOWN;
  if (CUTTING.has(program)) return stdin !== undefined && readListing(stdin) ? stdin : UNKNOWN;
  switch (program) {
    case 'echo':
      return `${unescaped(args.filter((arg, index) => index > 0 || !/^-[neE]+$/.test(arg)).join(' '))}\n`;
    case 'printf':
      return printf(args, trace);
    case 'pwd':
      return cwd;
    case 'tee':
      for (const file of new Options(args).operands)
        trace.written.set(pathOf(invocation, file), stdin ?? UNKNOWN);
      return stdin ?? UNKNOWN;
    case 'cat': {
      const read = (file: string) =>
        file === '/dev/null' ? '' : trace.written.get(pathOf(invocation, file));
      const texts = args.length === 0 ? [stdin ?? UNKNOWN] : args.map((file) => read(file) ?? UNKNOWN);
      for (const text of texts) trace.spend(text.length);
      return texts.join('');
    }
    case 'mktemp':
      return `/tmp/tmp.new${trace.invocations.length}`;
    case 'date':
      return '19700101';
    case 'command':
    case 'which':
      return `/usr/bin/${args.at(-1)}`;
    case 'dirname':
    case 'basename':
      return isLiteral(args[0] ?? UNKNOWN)
        ? (program === 'dirname' ? parentOf : baseName)(args[0] ?? '')
        : UNKNOWN;
    case 'realpath':
    case 'readlink':
      return withoutSlash(pathOf(invocation, args.at(-1) ?? UNKNOWN));
    case 'base64':
      return new Options(args).has('-d', '-D', '--decode') ? decodeBase64(stdin?.trim() ?? '') : UNKNOWN;
    case 'find':
    case 'fd':
    case 'ls':
      return listing();
    case 'grep':
    case 'egrep':
    case 'rg':
      return new Options(args).has('-l', '-L', '--files', '--files-with-matches')
        ? listing()
        : filtered(invocation);
    case 'git': {
      const [command, ...rest] = gitOptions(args).operands;
      if (rest.includes('--show-toplevel')) return trace.place.repositoryOf?.(cwd) ?? cwd;
      if (rest.includes('--show-current') || rest.join(' ') === '--abbrev-ref HEAD') return 'HEAD';
      if (command === 'ls-files' || command === 'status' || rest.includes('--name-only')) return listing();
      return command === 'diff' || command === 'archive' ? listing() : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

function unescaped(text: string): string {
  return text.replace(/\\[n0]/g, '\n');
}

function printf([format = '', ...values]: string[], trace: Trace): string {
  let used = 0;
  let output = '';
  do {
    trace.spend(format.length);
    output += unescaped(format).replace(/%[sdbq]/g, () => values[used++] ?? '');
  } while (used > 0 && used < values.length);
  return output;
}

function filtered({ args, stdin }: Invocation): string {
  const source = readListing(stdin ?? '');
  if (!source) return UNKNOWN;
  const options = new Options(args, '-e');
  const pattern = options.values('-e').join('|') || options.operands[0];
  if (
    pattern === undefined ||
    source.listing.filters.length >= MAX_FILTERS ||
    options.has('-i') ||
    !isLiteral(pattern)
  )
    return stdin ?? UNKNOWN;
  const filter = { pattern: pattern.replaceAll('\\|', '|'), inverted: options.has('-v') };
  return `${listingWord({ ...source.listing, filters: [...source.listing.filters, filter] })}\n`;
}

function decodeBase64(text: string): string {
  const decoded = /^(?:[A-Za-z\d+/]{4}){0,1000}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(text)
    ? atob(text)
    : UNKNOWN;
  return isLiteral(decoded) ? decoded : UNKNOWN;
}
