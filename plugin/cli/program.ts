import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { warn } from '../terminal.ts';
import { EXIT_BAD_INPUT } from './output.ts';

/** The names of some commands, and the module that adds them to the program. */
type Entry = [names: string[], load: () => Promise<{ register(program: Command): void }>];

/** In the order of the help, under its headings. */
const GROUPS: Record<string, Entry[]> = {
  'Set up:': [
    [['init', 'doctor', 'hook', 'mcp'], () => import('./commands/hosts.ts')],
    [['trust'], () => import('./commands/trust.ts')],
  ],
  'Look at sessions:': [
    [['sessions'], () => import('./commands/sessions.ts')],
    [['status'], () => import('./commands/status.ts')],
    [['log'], () => import('./commands/log.ts')],
    [['inspect'], () => import('./commands/inspect.ts')],
    [['checkpoints'], () => import('./commands/checkpoints.ts')],
    [['insights'], () => import('./commands/insights.ts')],
  ],
  'Decide:': [
    [['arm', 'resume', 'disarm'], () => import('./commands/decisions.ts')],
    [['rollback'], () => import('./commands/rollback.ts')],
    [['prompt'], () => import('./commands/prompt.ts')],
    [['proposals'], () => import('./commands/proposals.ts')],
  ],
  'Judge without a session:': [
    [['guard'], () => import('./commands/guard.ts')],
    [['analyze'], () => import('./commands/analyze.ts')],
  ],
  'Keep journals:': [
    [['verify'], () => import('./commands/verify.ts')],
    [['replay'], () => import('./commands/replay.ts')],
    [['export'], () => import('./commands/export.ts')],
    [['import'], () => import('./commands/import.ts')],
    [['remove', 'removals'], () => import('./commands/remove.ts')],
  ],
};

/** Runs the command line. Whatever a command throws is bad usage or input: a failed check sets its own exit code. */
export async function run(args: string[]): Promise<void> {
  const program = new Command('steersman')
    .description(
      'A deterministic supervisor for coding agents. A session is named by its id, a unique prefix of it, or "last".',
    )
    .option(
      '--state-dir <folder>',
      "where Steersman keeps its state (default: $STEERSMAN_HOME, else the user's state folder)",
    )
    .configureHelp({ showGlobalOptions: true, subcommandTerm: shortUsage })
    .configureOutput({ outputError: (text) => warn(text.replace(/^error: /, '').trimEnd()) })
    .hook('preAction', (_, command) => refuseEmptyArguments(command))
    .exitOverride();
  try {
    const name = args.find(
      (arg, index) => !arg.startsWith('--state-dir') && args[index - 1] !== '--state-dir',
    );
    await addCommands(program, name);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (!(error instanceof CommanderError)) warn((error as Error).message);
    process.exitCode = EXIT_BAD_INPUT;
  }
}

/** Loads the module of the named command alone. Only the help, and the answer to an unknown name, need them all. */
async function addCommands(program: Command, name = ''): Promise<void> {
  const [, loadNamed] =
    Object.values(GROUPS)
      .flat()
      .find(([names]) => names.includes(name)) ?? [];
  if (loadNamed) return (await loadNamed()).register(program);
  program.version(manifest.version);
  for (const [heading, entries] of Object.entries(GROUPS))
    for (const [, load] of entries) (await load()).register(program.commandsGroup(heading));
  program.commandsGroup('More:').helpCommand(true);
}

/** A command with the arguments that it needs, or else its first, so that the list in the help fits a terminal. */
function shortUsage(command: Command): string {
  const usage = command.usage().replace('[options]', '');
  return [command.name(), ...(usage.match(/<\S+/g) ?? usage.match(/\S+/) ?? [])].join(' ');
}

/** An unset variable in a script gives an empty name, which is a prefix of every id. */
function refuseEmptyArguments({ registeredArguments, processedArgs }: Command): void {
  const empty = registeredArguments[processedArgs.indexOf('')];
  if (empty) throw new Error(`The argument <${empty.name()}> is empty.`);
}
