import type { Check } from '../checks/check.ts';
import { maskSecrets } from '../text/secrets.ts';
import { type CommandFacts, commandFacts } from './facts.ts';
import { MAX_COMMAND_CHARS } from './parse.ts';

/**
 * A command's facts, with their texts taken from the masked command. Masking those texts afterwards would not do:
 * they are quoted anew and split into parts, which can take a secret away from its label.
 */
export function maskFacts(facts: CommandFacts, command: string, workspace?: string): CommandFacts {
  const masked = command.length > MAX_COMMAND_CHARS ? command : maskSecrets(command);
  if (masked === command) return facts;
  const { canonical, writers, check } = commandFacts(masked, workspace);
  return {
    ...facts,
    canonical,
    writers:
      writers.length === facts.writers.length ? writers : facts.writers.slice(0, 1).map(() => canonical),
    ...(facts.check && { check: maskableCheck(facts.check, check) }),
  };
}

/** A check may be run again, so its command is left for the journal to mask. If that would not hide all, it goes. */
function maskableCheck(check: Check, fromMasked?: Check): Check {
  const { command = '', ...rest } = check;
  return unquoted(maskSecrets(command)) === unquoted(fromMasked?.command) ? check : rest;
}

const unquoted = (command = '') => command.replaceAll("'", '');
