import type { Limits } from './context.ts';

/** A prompt without the byte order mark, line endings and outer blank lines that an editor gave it. */
export const cleanPrompt = (text: string) => text.replace(/\r\n?/g, '\n').trim();

export function refusePromptText(
  taskId: string,
  text: string,
  { maxPromptChars }: Limits,
): string | undefined {
  if (text.trim() === '') return `The prompt of task "${taskId}" is blank. Say what is to be done.`;
  if (text.length <= maxPromptChars) return undefined;
  return `The prompt of task "${taskId}" is too long: ${text.length} characters, and maxPromptChars is ${maxPromptChars}. Shorten it.`;
}
