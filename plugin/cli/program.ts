import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { printable } from '../terminal.ts';
import { analyzeCommand } from './commands/analyze.ts';
import { checkpointsCommand } from './commands/checkpoints.ts';
import { decisionCommands } from './commands/decisions.ts';
import { exportCommand } from './commands/export.ts';
import { guardCommand } from './commands/guard.ts';
import { hostCommands } from './commands/hosts.ts';
import { importCommand } from './commands/import.ts';
import { insightsCommand } from './commands/insights.ts';
import { inspectCommand } from './commands/inspect.ts';
import { logCommand } from './commands/log.ts';
import { promptCommands } from './commands/prompt.ts';
import { proposalsCommand } from './commands/proposals.ts';
import { removeCommands } from './commands/remove.ts';
import { replayCommand } from './commands/replay.ts';
import { rollbackCommand } from './commands/rollback.ts';
import { sessionsCommand } from './commands/sessions.ts';
import { statusCommand } from './commands/status.ts';
import { trustCommand } from './commands/trust.ts';
import { verifyCommand } from './commands/verify.ts';
import { EXIT_BAD_INPUT } from './output.ts';

/** Each adds its commands to the program, in the order of the help. */
const commands: ((program: Command) => void)[] = [
  sessionsCommand,
  statusCommand,
  logCommand,
  verifyCommand,
  replayCommand,
  decisionCommands,
  guardCommand,
  checkpointsCommand,
  rollbackCommand,
  insightsCommand,
  proposalsCommand,
  inspectCommand,
  exportCommand,
  analyzeCommand,
  importCommand,
  removeCommands,
  promptCommands,
  hostCommands,
  trustCommand,
];

/** Runs the command line. Whatever a command throws is bad usage or input: a failed check sets its own exit code. */
export async function run(args: string[]): Promise<void> {
  const program = new Command('steersman')
    .description(
      'A deterministic supervisor for coding agents. SESSION is an id, a unique prefix of one, or "last".',
    )
    .version(manifest.version)
    .option(
      '--state-dir <folder>',
      "where Steersman keeps its state (default: $STEERSMAN_HOME, else the user's state folder)",
    )
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const register of commands) register(program);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    if (!(error instanceof CommanderError))
      console.error(`steersman: ${printable((error as Error).message)}`);
    process.exitCode = EXIT_BAD_INPUT;
  }
}
