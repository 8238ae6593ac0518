import { Options } from './options.ts';
import { UNKNOWN } from './words.ts';

const SED_OPTION = /^(-[nErsuz]*(e.*)?|--(quiet|silent|regexp-extended|null-data|posix|expression(=.*)?)?)$/s;
const SED_PATTERN = String.raw`/(?:\\.|[^\\/\n])*/[IM]*`;
const SED_ADDRESS = String.raw`(?:[+~]?\d+(?:~\d+)?|\$|${SED_PATTERN})`;
const SED_RANGE = `(?:${SED_ADDRESS}(?: *, *${SED_ADDRESS})? *)?(?:! *)?`;
const SED_SUBSTITUTE = String.raw`[sy]([/|#@,:!%])(?:(?:\\.|(?!\1)[^\\\n])*\1){2}[gpIiMm\d]*`;
/** One sed command that neither writes (`w`, `s///w`) nor executes (`e`, `s///e`). */
const SED_STEP = new RegExp(
  String.raw`[\s;]*${SED_RANGE}(?:\{|(?:[pPdDnNgGhHxz=}]|[lqQ] ?\d*|${SED_SUBSTITUTE})(?= *(?:[;}\n]|$)))[\s;]*`,
  'y',
);
const MAX_SCRIPT_CHARS = 10_000;

/** Whether `sed ARGS` only prints. */
export function sedOnlyReads(args: string[]): boolean {
  if (!args.every((arg) => arg[0] !== '-' || arg === '-' || SED_OPTION.test(arg))) return false;
  const options = new Options(args, '-e --expression');
  const script = options.has('-e', '--expression')
    ? options.values('-e', '--expression').join('\n')
    : (options.operands[0] ?? '');
  if (script.length > MAX_SCRIPT_CHARS || script.includes(UNKNOWN)) return false;
  SED_STEP.lastIndex = 0;
  while (SED_STEP.lastIndex < script.length) if (!SED_STEP.test(script)) return false;
  return true;
}

/** Whether `awk ARGS` only prints: no `system`, no pipe, no redirected `print`, no program file. */
export function awkOnlyReads(args: string[]): boolean {
  if (args.some((arg) => /^-[^Fv]/.test(arg))) return false;
  const program = new Options(args, '-F -v').operands[0] ?? '';
  if (program.length > MAX_SCRIPT_CHARS || program.includes(UNKNOWN)) return false;
  if (/system|@/.test(program)) return false;
  // A pipe needs `print` or `getline`; a lone bar elsewhere is a regular expression's.
  const bars = program.replaceAll('||', '');
  if (bars.includes('getline') && bars.includes('|')) return false;
  // Strings may hide a `;` or `}`, so a statement with a quote in it is taken to run to the program's end.
  return !/print[^;}"/]*([>|]|["/].*[>|])/s.test(bars);
}
