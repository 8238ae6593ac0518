import { dirname, resolve } from 'node:path';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type { SettingsFile } from './files.ts';

export type Values = Record<string, unknown>;

/** One source of settings, not yet checked against the schema. */
export interface Layer {
  values: Values;
  /** Where a key is written, as `file:line`. */
  place?(path: PropertyKey[]): string;
}

/** A settings file that cannot be used. Each line of the message names the file, and the line and key if it has them. */
export class InvalidSettingsFile extends Error {}

export const isValues = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Reads a file as YAML, of which JSON is a part. */
export function parseLayer({ path: file, text, problem }: SettingsFile): Layer {
  if (problem) throw new InvalidSettingsFile(`${file}: ${problem}`);
  const lineCounter = new LineCounter();
  // Editors let people comment lines out of JSON settings.
  const source = /\.json$/i.test(file) ? text.replace(/^[ \t]*\/\/.*/gm, '') : text;
  const document = parseDocument(source, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const at = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
  const [error] = document.errors;
  if (error) throw new InvalidSettingsFile(`${at(error.pos[0])}: ${error.message}`);

  const read = toPlain(document, file) ?? {};
  if (!isValues(read))
    throw new InvalidSettingsFile(`${file}:1: expected keys and values, such as "mode: strict".`);
  // A key whose entries are all commented out has no value.
  const values = Object.fromEntries(Object.entries(read).filter(([, value]) => value !== null));
  if (typeof values.mode === 'string') values.mode = values.mode.trim().toLowerCase();
  if (typeof values.stateDir === 'string' && /^[^~]/.test(values.stateDir))
    values.stateDir = resolve(dirname(file), values.stateDir);
  return { values, place: (path) => at(offsetOf(document, path)) };
}

function toPlain(document: Document, file: string): unknown {
  try {
    return JSON.parse(JSON.stringify(document.toJS()));
  } catch (error) {
    throw new InvalidSettingsFile(`${file}: ${(error as Error).message}`);
  }
}

/** Where a key starts or, if it is missing, what should have held it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, above);
}
