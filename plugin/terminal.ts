/** Text from a model or a command, with every character that could steer a terminal made visible. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

/** Shows the user a line on stderr. */
export const warn = (message: string) => console.error(`steersman: ${printable(message)}`);
