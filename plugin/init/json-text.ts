import { isDeepStrictEqual } from 'node:util';
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';

/**
 * A JSON file with comments, edited in place: every other character stays. The parser's own `modify` moves or drops
 * the comments next to what it changes.
 */
export class JsonText {
  #text: string;

  /** Throws, with the line, unless the text is blank or an object. */
  constructor(text: string) {
    this.#text = text.trim() === '' ? '{}\n' : text;
    const errors: ParseError[] = [];
    const root = this.#parse(errors);
    const [error] = errors;
    if (error)
      throw new Error(
        `line ${text.slice(0, error.offset).split('\n').length}: not valid JSON (${printParseErrorCode(error.error)}).`,
      );
    if (root?.type !== 'object') throw new Error('expected a JSON object.');
  }

  get(path: JSONPath): unknown {
    const node = this.#find(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** Sets a value, with whatever must hold it. An index past a list's end appends. */
  set(path: JSONPath, value: unknown): void {
    if (isDeepStrictEqual(this.get(path), value)) return;
    const node = this.#find(path);
    const [above, key = ''] = [path.slice(0, -1), path.at(-1)];
    const parent = this.#find(above);
    const expected = typeof key === 'number' ? 'array' : 'object';
    if (node)
      this.#splice(node.offset, node.offset + node.length, this.#format(value, this.#indentAt(node.offset)));
    else if (!parent || parent.type === 'null')
      this.set(above, expected === 'array' ? [value] : { [key]: value });
    else if (parent.type === expected) this.#append(parent, key, value);
    else throw new Error(`${above.join('.')}: expected an ${expected}, but got ${parent.type}.`);
  }

  /** Removes a value, and then each object or list that this leaves with nothing in it. */
  remove(path: JSONPath): void {
    const value = this.#find(path);
    const node = value?.parent?.type === 'property' ? value.parent : value;
    if (!node?.parent) return;
    const siblings = node.parent.children ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const own = this.#commaAfter(node);
    const comma = own ?? (previous && this.#commaAfter(previous));
    if (own !== undefined) this.#splice(own, own + 1);
    const before = this.#text.slice(0, node.offset);
    const endsLine = /^[ \t]*\r?\n/.test(this.#text.slice(node.offset + node.length));
    // What follows on this line must not end up in a comment on the line before.
    this.#splice(endsLine ? before.trimEnd().length : node.offset, node.offset + node.length);
    if (own === undefined && comma !== undefined) this.#splice(comma, comma + 1);

    const above = path.slice(0, -1);
    const { offset = 0, length = 0 } = this.#find(above) ?? {};
    if (this.#text.slice(offset + 1, offset + length - 1).trim() !== '') return;
    if (above.length > 0) this.remove(above);
    else this.#splice(offset + 1, offset + length - 1);
  }

  toString(): string {
    return this.#text;
  }

  #append(parent: Node, key: string | number, value: unknown): void {
    const last = parent.children?.at(-1);
    const outer = this.#indentAt(parent.offset);
    const indent = outer + this.#unit;
    const close = parent.offset + parent.length - 1;
    const end = this.#text.slice(0, close).trimEnd().length;
    const trailing = last !== undefined && this.#commaAfter(last) !== undefined;
    const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
    const closing = this.#text.slice(end, close).includes('\n') ? '' : this.#newline + outer;
    this.#splice(
      end,
      end,
      `${this.#newline}${indent}${label}${this.#format(value, indent)}${trailing ? ',' : ''}${closing}`,
    );
    if (last && !trailing) this.#splice(last.offset + last.length, last.offset + last.length, ',');
  }

  #commaAfter({ offset, length }: Node): number | undefined {
    const scanner = createScanner(this.#text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return this.#text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  #format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.#unit).replaceAll('\n', this.#newline + indent);
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  get #unit(): string {
    return /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? '  ';
  }

  get #newline(): string {
    return this.#text.includes('\r\n') ? '\r\n' : '\n';
  }

  #splice(from: number, to: number, text = ''): void {
    this.#text = this.#text.slice(0, from) + text + this.#text.slice(to);
  }

  #find(path: JSONPath): Node | undefined {
    const root = this.#parse();
    return root && findNodeAtLocation(root, path);
  }

  #parse(errors?: ParseError[]): Node | undefined {
    return parseTree(this.#text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true });
  }
}
