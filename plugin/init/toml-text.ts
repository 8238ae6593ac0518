import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { fields, type Payload } from '../hooks/adapter.ts';

/** Reads TOML, or throws with the line. The parser's own message would quote the file, which may hold keys. */
export function parseToml(text: string): Payload {
  try {
    return structuredClone(parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    throw error instanceof TomlError
      ? new Error(`line ${error.line}: ${error.message.split('\n')[0]}`)
      : error;
  }
}

/** Sets the table `[group.name]` or, with no value, removes it. Every other line stays as it is. */
export function withTable(text: string, group: string, name: string, value?: Payload): string {
  const before = parseToml(text);
  const { [name]: current, ...others } = fields(before[group]);
  if (isDeepStrictEqual(current, value)) return text;

  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const rest = withoutTable(text, new RegExp(`^\\s*\\[\\s*"?${group}"?\\s*\\.\\s*"?${name}"?\\s*[.\\]]`));
  const gap = rest === '' ? '' : newline.repeat(rest.endsWith('\n') ? 1 : 2);
  const table = value && `${stringify({ [group]: { [name]: value } }).trim()}\n`.replaceAll('\n', newline);
  const edited = table ? rest + gap + table : rest;

  const wanted = { ...before, [group]: { ...others, ...(value && { [name]: value }) } };
  if (!readsAs(edited, wanted, group))
    throw new Error(
      `${group} is written inline. Write each of its entries as a [${group}.NAME] table, and try again.`,
    );
  return edited;
}

/** Drops the tables whose header fits, each with the blank line before it. Their comments stay. */
function withoutTable(text: string, header: RegExp): string {
  const kept: string[] = [];
  let inside = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*\[/.test(line)) {
      inside = header.test(line);
      if (inside && kept.at(-1)?.trim() === '') kept.pop();
    }
    if (!inside || /^\s*(#|$)/.test(line)) kept.push(line);
  }
  return kept.join('');
}

function readsAs(text: string, wanted: Payload, group: string): boolean {
  try {
    return isDeepStrictEqual({ [group]: {}, ...parseToml(text) }, wanted);
  } catch {
    return false;
  }
}
