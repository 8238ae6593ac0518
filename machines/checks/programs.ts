import { names } from '../shell/options.ts';
import { programName } from '../shell/words.ts';
import { unwrap } from '../shell/wrappers.ts';

/**
 * What a command checks: `test` runs a test suite, `static` builds, lints or checks types, and `script` runs a
 * program of the project that is not named as a check.
 */
export type CheckKind = 'test' | 'static' | 'script';

const TEST_RUNNERS = names(`ava bats behave ctest cypress jasmine jest karma mocha nose2 nosetests nox pest
  phpunit playwright py.test pytest rspec tap tox trial unittest vitest`);
const ANALYSERS = names(`biome eslint flake8 golangci-lint mypy oxlint phpstan pylint pyright rubocop ruff
  shellcheck stylelint svelte-check tsc vue-tsc`);
/** Programs whose first operands name a task. */
const TASK_RUNNERS =
  names(`bazel bun cabal cargo composer dart deno dotnet flutter go gradle gradlew hatch just
  lein make mix mvn mvnw ninja npm nx pnpm rails rake sbt stack swift task turbo yarn zig`);
const INTERPRETERS = /^(python[\d.]*|node|tsx|ts-node|bun|deno|ruby|perl|php|(ba|z)?sh)$/;
const LAUNCHERS = /^(npx|bunx|uvx|(uv|poetry|pdm|pipenv|coverage) run|(bundle|npm|pnpm|yarn) exec)$/;

const TEST_NAME = /(^|[^a-z])(run|next)?(tests?|specs?|e2e|checks?|verify)([^a-z]|$)/i;
const STATIC_NAME = /^(build|compile|lint|clippy|vet|type-?check|types|analy[sz]e)([^a-z]|$)/;
const SCRIPT_FILE = /\.([cm]?[jt]s|py|rb|pl|php|sh)$/;
/** With these a program rewrites files, never ends or checks nothing. */
const NOT_A_CHECK =
  /^(--(help|version|init|watch\w*|fix|write|collect-only|list\w*|update-?[sS]napshots?)|watch|format|init|install|add)$|:(fix|watch)$/;
const PACKAGE_COMMANDS = names('i ci remove rm uninstall update view info why get new create');

/** What kind of check a program with its arguments is, if it is one. */
export function checkKind([word = '', ...args]: string[]): CheckKind | undefined {
  const program = programName(word);
  const launched = unwrap(program, args)?.argv ?? launchedBy(program, args);
  if (launched) return program === 'xargs' ? undefined : checkKind(launched);
  if (args.some((arg) => NOT_A_CHECK.test(arg))) return undefined;
  if (TEST_RUNNERS.has(program)) return 'test';
  if (ANALYSERS.has(program)) return 'static';

  const operands = args.filter((arg) => !arg.startsWith('-'));
  const [first = ''] = operands;
  if (INTERPRETERS.test(program)) {
    if (args.includes('--test')) return 'test';
    if (SCRIPT_FILE.test(first) && !/^-[ce]$/.test(args[0] ?? '')) return scriptKind(first, operands[1]);
  }
  if (TASK_RUNNERS.has(program)) return PACKAGE_COMMANDS.has(first) ? undefined : taskKind(program, operands);
  return /^[^/].*\//.test(word) ? scriptKind(word, first) : undefined;
}

/** What `npx`, `uv run`, `python -m` and their like start. */
function launchedBy(program: string, args: string[]): string[] | undefined {
  if (program.startsWith('python') && args.includes('-m')) return args.slice(args.indexOf('-m') + 1);
  const rest = LAUNCHERS.test(program) ? args : LAUNCHERS.test(`${program} ${args[0]}`) && args.slice(1);
  return rest ? rest.slice(rest.findIndex((arg) => !arg.startsWith('-'))) : undefined;
}

function taskKind(program: string, operands: string[]): CheckKind | undefined {
  const tasks = operands.slice(0, 3);
  if (tasks.some((task) => TEST_NAME.test(task) || TEST_RUNNERS.has(task) || task === 't')) return 'test';
  if (tasks.some((task) => STATIC_NAME.test(task) || ANALYSERS.has(task))) return 'static';
  return operands.length === 0 && /^(make|ninja)$/.test(program) ? 'static' : undefined;
}

const scriptKind = (path: string, task?: string): CheckKind =>
  TEST_NAME.test(programName(path)) || task === 'test' ? 'test' : 'script';
