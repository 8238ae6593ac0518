import { canonicalCommand, canonicalRedirect } from '../shell/canonical.ts';
import { followCommand } from '../shell/run/follow.ts';
import type { Invocation, Place } from '../shell/run/invocation.ts';
import type { CommandRule, Rule } from './rule.ts';
import { unreadableRule } from './rules/limits.ts';
import { RULES } from './rules/registry.ts';
import { safekeepingOf } from './safekeeping.ts';
import type { Safekeeping, Stake } from './stakes.ts';

/** A part of a command that a rule objects to. With no stake, the loss is certain. */
export interface Hazard {
  rule: Rule;
  invocation?: Invocation;
  stake?: Stake;
}

/** Python or JavaScript typed into the shell. It is one line that does not parse, so the shell runs none of it. */
const STRAY_CALL = /^[\w.]+\([^\n;&|`$<>]*\)\s*$/;
const HELP = /^(--help|--usage|-help)$/;
const DRY_RUN =
  /^--?(dry-?run(=(true|client|server))?|what-?if|pretend|preview(-only)?|no-act|generate-cli-skeleton)$/i;
/** These have no dry run, and some of them take an unknown option for a file's name. */
const NO_DRY_RUN = /^(rm|mv|cp|shred|unlink|tee|dd|psql|mysql|redis-cli)$/;
/** Patterns read this much of a command line. */
const MAX_LINE = 8000;

/**
 * What a command could destroy, and what it keeps safe first, in the order in which it would happen.
 * It reads only the text, and never throws.
 */
export function hazardsOf(command: string, place: Place): (Hazard | Safekeeping)[] {
  try {
    const invocations = followCommand(command, place);
    if (!('problem' in invocations)) return applyRules(invocations);
    const isStrayCall = command.length < MAX_LINE && STRAY_CALL.test(command);
    return isStrayCall ? [] : [{ rule: unreadableRule(invocations.problem) }];
  } catch (error) {
    return [{ rule: unreadableRule(`made the analysis fail (${error})`) }];
  }
}

function applyRules(invocations: Invocation[]): (Hazard | Safekeeping)[] {
  const steps: (Hazard | Safekeeping)[] = [];
  for (const [index, invocation] of invocations.entries()) {
    if (onlyExplains(invocation)) continue;
    for (const rule of rulesFor(invocation.program)) {
      const found = applies(rule, invocation);
      if (found === true) steps.push({ rule, invocation });
      else if (found && invocation.machine !== 'throwaway')
        for (const stake of found) steps.push({ rule, invocation, stake });
    }
    if (invocation.machine === 'local')
      steps.push(...safekeepingOf(invocation, invocations.slice(Math.max(index - 4, 0), index)));
  }
  return steps;
}

/** The part of the command that a hazard lies in, as it was written. */
export function partOf({ invocation }: Hazard): string | undefined {
  const source = invocation?.source;
  return source && (source.type === 'Command' ? canonicalCommand(source) : canonicalRedirect(source));
}

function onlyExplains({ program, args }: Invocation): boolean {
  if (program[0] === '>') return false;
  if (args[0] === 'help' && !NO_DRY_RUN.test(program)) return true;
  if (program === 'aws' && args.at(-1) === 'help') return true;
  for (const arg of args) {
    if (arg === '--') return false;
    if (HELP.test(arg) || (DRY_RUN.test(arg) && !NO_DRY_RUN.test(program))) return true;
  }
  return args.at(-1) === '-h' && !NO_DRY_RUN.test(program);
}

function applies(rule: CommandRule, invocation: Invocation): boolean | Stake[] {
  if (rule.when || rule.unless) {
    const line = invocation.args
      .map((arg) => arg.slice(0, MAX_LINE).replace(/\s/g, '_'))
      .join(' ')
      .slice(0, MAX_LINE);
    if (rule.when && !wholeWords(rule.when).test(line)) return false;
    if (rule.unless && wholeWords(rule.unless).test(line)) return false;
  }
  return rule.judge?.(invocation) ?? true;
}

const compiled = new Map<RegExp, RegExp>();

function wholeWords(pattern: RegExp): RegExp {
  const whole = compiled.get(pattern) ?? new RegExp(`(?<!\\S)(?:${pattern.source})(?!\\S)`, pattern.flags);
  compiled.set(pattern, whole);
  return whole;
}

let byProgram: Map<string, CommandRule[]> | undefined;

function rulesFor(program: string): CommandRule[] {
  if (!byProgram) {
    byProgram = new Map();
    for (const rule of RULES) {
      for (const name of rule.programs.split(/\s+/))
        byProgram.set(name, [...(byProgram.get(name) ?? []), rule]);
    }
  }
  const own = byProgram.get(program) ?? byProgram.get(program.split('.')[0] ?? '') ?? [];
  return [...(byProgram.get('*') ?? []), ...own];
}
