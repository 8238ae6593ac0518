// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds a terminal's colour codes.
const COLOUR_CODES = /\u001b\[[\d;]*m/g;

/** A command's output, as text. */
export function Output({ text }: { text: string }) {
  return (
    <pre className="output">
      {text.replace(COLOUR_CODES, '').trimEnd() || <i className="faint">No output</i>}
    </pre>
  );
}
