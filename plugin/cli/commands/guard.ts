import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { examineCall } from '../../../actors/guard/examine.ts';
import { stateDirOf } from '../../../actors/journal/open-store.ts';
import { loadSettings } from '../../../actors/settings/load.ts';
import { opinionOn } from '../../../machines/guard/findings.ts';
import { quote } from '../../../machines/shell/canonical.ts';
import { excerpt } from '../../../machines/text/clip.ts';
import { warn } from '../../terminal.ts';
import { givenSettings } from '../options.ts';
import { EXIT_BAD_INPUT, EXIT_CHECK_FAILED, report, reporting } from '../output.ts';

type Judge = ReturnType<typeof judgeFor>;

export function register(program: Command): void {
  const command = reporting(
    program,
    'guard [command...]',
    'judge a shell command as run from this folder, without running it',
  )
    .option('--jsonl', 'judge each {"command"} line of stdin, and print a line for each')
    .allowUnknownOption()
    // In `guard psql -h prod …` the flag is the judged command's. Help would exit with 0, which means "allow".
    .helpOption(false);
  command.action(async (words: string[], { jsonl }: { jsonl?: boolean }) => {
    if (words[0] === '-h' || words[0] === '--help') command.help();
    if (words[0]?.startsWith('-')) throw new Error(`guard has no option ${words[0]}.`);
    if (Boolean(jsonl) === words.length > 0)
      throw new Error('Give guard either a command, or --jsonl and lines on stdin.');
    const judge = judgeFor(command);
    if (jsonl) return judgeLines(judge);
    const answer = await judge(words.length === 1 ? words.join('') : words.map(quote).join(' '));
    report(command, answer, () =>
      answer.rule ? `${answer.decision} (${answer.rule}): ${answer.reason}` : answer.decision,
    );
    if (answer.decision !== 'allow') process.exitCode = EXIT_CHECK_FAILED;
  });
}

function judgeFor(cli: Command) {
  const { settings, problem, untrusted } = loadSettings(process.cwd(), givenSettings(cli));
  if (problem) throw new Error(problem);
  if (untrusted) warn(untrusted);
  const scene = { workspace: process.cwd(), stateDir: stateDirOf(settings) };
  return async (command: string) => {
    const opinion = opinionOn(
      await examineCall({ id: 'guard', tool: 'bash', args: { command } }, settings.feedforward, scene),
    );
    return {
      command,
      decision: opinion?.decision ?? 'allow',
      rule: opinion?.rule ?? null,
      reason: opinion?.reason ?? 'No rule objects.',
    };
  };
}

/** A bad line is named on stderr, and the others are still judged. */
async function judgeLines(judge: Judge): Promise<void> {
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (line.trim() === '') continue;
    const command = commandIn(line.trim());
    if (command !== undefined) process.stdout.write(`${JSON.stringify(await judge(command))}\n`);
    else {
      warn(`line ${number}: expected {"command": "…"}, but got ${excerpt(line, 60)}`);
      process.exitCode = EXIT_BAD_INPUT;
    }
  }
}

function commandIn(line: string): string | undefined {
  try {
    const { command } = JSON.parse(line);
    return typeof command === 'string' ? command : undefined;
  } catch {
    return undefined;
  }
}
