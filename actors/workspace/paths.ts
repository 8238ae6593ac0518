import { isUtf8 } from 'node:buffer';

const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ESCAPE_BASE = 0xdc00;

/**
 * A path from its bytes. In a name that is not UTF-8, each high byte becomes a lone surrogate,
 * so that {@link pathBytes} gives the same bytes back.
 */
export function decodePath(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const decodeName = (name: Buffer) =>
    isUtf8(name)
      ? name.toString()
      : String.fromCharCode(...Array.from(name, (byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)));
  return bytes
    .toString('latin1')
    .split('/')
    .map((name) => decodeName(Buffer.from(name, 'latin1')))
    .join('/');
}

/** The bytes of a path that came from {@link decodePath}. */
export function pathBytes(path: string): Buffer {
  if (!ESCAPED_BYTE.test(path)) return Buffer.from(path);
  const parts = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  );
}

/** A path in the form that `node:fs` needs. */
export function onDisk(path: string): string | Buffer {
  return ESCAPED_BYTE.test(path) ? pathBytes(path) : path;
}

/** The fields of git's `-z` output. */
export function splitFields(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split('\0').slice(0, -1);
  const fields = output.toString('latin1').split('\0').slice(0, -1);
  return fields.map((field) => decodePath(Buffer.from(field, 'latin1')));
}

/** Joins root-relative paths, where the root is the empty string. */
export function childPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** The folders above a root-relative path, outermost first, without the root. */
export function ancestors(path: string): string[] {
  return Array.from(path.matchAll(/\//g), (slash) => path.slice(0, slash.index));
}

/** Whether `path` is `folder` or lies in it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}
