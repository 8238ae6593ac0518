const NOISE = new RegExp(
  [
    /\b\d{4}-\d\d-\d\d[T ]\d\d[:_]\d\d[:_]\d\d[\d._]*Z?/, // timestamps
    /\b\d\d?:\d\d:\d\d[\d.]*/,
    /\b(?:\d+m ?)?\d+(?:\.\d+)? ?(?:[mµun]?s|secs?|(?:milli)?seconds?)\b/, // durations
    /\bduration_ms:? [\d.]+/,
    /\b0x[\da-fA-F]{6,}/, // addresses
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
    /\b(?:pid|PID|PGID|node|[Ss]eed|localhost|127\.0\.0\.1)[ :=]+\d+/,
    /\/tmp\/(?:pytest-of-[\w.-]+\/)?[\w.-]+/,
    /(?:",|sh:|eval:) line \d+/, // positions in a stack trace or a compiler's message, which any edit above them moves
    /\.[a-z]{1,5}(?::\d+(?::\d+)?\b|\(\d+,\d+\))/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

/** Drops what differs between two runs with the same result: times, addresses, ids, temporary names and line numbers. */
export function withoutNoise(output: string): string {
  return output.replace(NOISE, '');
}
