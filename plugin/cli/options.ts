import { type Command, InvalidArgumentError } from 'commander';
import type { SettingsInput } from '../../machines/settings/settings.ts';

/** The settings that the command line itself gives, which win over the files. */
export function givenSettings(command: Command): SettingsInput {
  const { stateDir } = command.optsWithGlobals<{ stateDir?: string }>();
  return stateDir === undefined ? {} : { stateDir };
}

/** Parses an option's value. */
export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}
