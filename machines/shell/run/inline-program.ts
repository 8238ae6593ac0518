import { UNKNOWN } from '../words.ts';
import { markGlobs } from './glob.ts';
import { GLOB } from './paths.ts';

/** A call in a program's code, in which each string literal is `§n§`. */
export interface Call {
  /** What stands before the dot, if anything. */
  receiver: string;
  name: string;
  args: string[];
}

const STRING = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\x60[^\x60]*\x60?`;
/** How far a call's arguments or receiver are read. */
const REACH = 300;
const MAX_STEPS = 6;
/** What reading one call or expression takes from the command's budget. */
const COST = 50;
const RECEIVER = /([\w.]*(?:\((?:[^()]|\(\))*\))?(?:\.\w+(?:\(\))?)*)\.$/;

/** Just enough of a Python or JavaScript program to find its calls, and the paths that they plainly name. */
export class InlineProgram {
  readonly #strings: string[] = [];
  readonly #bindings = new Map<string, string>();
  readonly #code: string;
  readonly #source: string;
  readonly #home: string;
  readonly #spend: (work: number) => void;
  /** Where each name is called. */
  readonly #starts = new Map<string, number[]>();

  constructor(source: string, comment: '#' | '//', home: string, spend: (work: number) => void) {
    this.#source = source;
    this.#home = home;
    this.#spend = spend;
    spend(source.length);
    this.#code = source.replace(
      new RegExp(`(\\b[rbf]{1,2})?(${STRING})|${comment}.*`, 'g'),
      (_, prefix, literal) => {
        if (!literal) return '';
        const quotes = /^("""|''')/.test(literal) ? 3 : 1;
        const text: string = literal.slice(quotes, -quotes).replace(/\\(["'\\])/g, '$1');
        const interpolates = prefix?.includes('f') || literal[0] === '`';
        return `§${this.#strings.push(interpolates ? text.replace(/\$?\{[^{}]*\}/g, UNKNOWN) : text) - 1}§`;
      },
    );
    for (const { 1: name = '', index } of this.#code.matchAll(/\b(\w{1,40})(?:\(| (?=§|glob))/g)) {
      const positions = this.#starts.get(name) ?? [];
      this.#starts.set(name, positions);
      positions.push(index);
    }
    const binding =
      /\b(\w{1,40}) ?= ?([^=;\n][^;\n]{0,300})|\bfor \(?(?:const |let )?(\w{1,40}) (?:in|of) ([^:;{\n]{1,300})/g;
    for (const [, name, value, item, list] of this.#code.matchAll(binding)) {
      const variable = name ?? item ?? '';
      // A variable that is set twice has no plain value.
      this.#bindings.set(
        variable,
        this.#bindings.has(variable) ? '' : (value ?? untilClosed(list ?? '').join(',')),
      );
    }
  }

  /** The calls whose names match. Perl and Ruby may leave out the parentheses. */
  calls(name: RegExp): Call[] {
    const starts = [...this.#starts].flatMap(([each, positions]) =>
      name.test(each) ? positions.map((at) => ({ each, at })) : [],
    );
    this.#spend(starts.length * COST);
    return starts.map(({ each, at }) => {
      const before = this.#code.slice(Math.max(at - 80, 0), at);
      // A method of something that is not plain still differs from a function.
      const receiver = before.endsWith('.') ? RECEIVER.exec(before)?.[1] || '?' : '';
      const start = at + each.length + 1;
      return { receiver, name: each, args: untilClosed(this.#code.slice(start, start + REACH)) };
    });
  }

  mentions(pattern: RegExp): boolean {
    this.#spend(this.#source.length / 10);
    return pattern.test(this.#source);
  }

  /** The words of a command given as a list or a string, with `UNKNOWN` for those that are not plain. */
  words(expression: string): string[] {
    const resolved = this.#bindings.get(expression) ?? expression;
    const items =
      resolved[0] === '[' ? untilClosed(resolved.slice(1)) : [resolved.replace(/\.split\(\)$/, '')];
    return items.map((item) => this.values(item)[0] ?? UNKNOWN);
  }

  /** The strings or paths that an expression plainly stands for: none, if it is not plain. */
  values(expression: string | undefined, steps = MAX_STEPS): string[] {
    const code = expression?.trim().replace(/^\w+=(?!=)/, '');
    if (!code || steps === 0) return [];
    this.#spend(COST);
    const values = (inner: string | undefined) => this.values(inner, steps - 1);
    const joined = (parts: string[], glue: string) => {
      const pieces = parts.map((part) => values(part)[0]);
      return pieces[0] === undefined ? [] : [pieces.map((piece) => piece ?? UNKNOWN).join(glue)];
    };
    const literal = /^§(\d+)§$/.exec(code);
    if (literal) return [this.#strings[Number(literal[1])] ?? ''];
    if (/^\w+$/.test(code)) return code === '__dirname' ? ['.'] : values(this.#bindings.get(code));
    if (code[0] === '[') return untilClosed(code.slice(1)).slice(0, 8).flatMap(values).slice(0, 64);
    for (const operator of ['+', '/']) {
      const operands = untilClosed(code, operator);
      if (operands.length > 1) return joined(operands.slice(0, 8), operator === '/' ? '/' : '');
    }
    if (/(\bhome|homedir)\(\)$|env\.HOME$/.test(code)) return [this.#home];
    if (/(getcwd|cwd)\(\)$/.test(code)) return ['.'];
    const [, receiver = '', name = '', rest = ''] =
      /^(?:(.*)\.)?(\w*)[([]((?:[^()]|\([^()]*\))*)[)\]]$/.exec(code) ?? [];
    const args = untilClosed(rest);
    const base = () => values(receiver)[0] ?? (receiver === 'glob' || receiver === '' ? undefined : UNKNOWN);
    if (/^(environ|getenv)$/.test(name)) return values(args[0])[0] === 'HOME' ? [this.#home] : [];
    if (/^(listdir|readdirSync|iterdir)$/.test(name))
      return [`${name === 'iterdir' ? base() : '.'}/${GLOB}*`].filter(
        (path) => path[0] !== UNKNOWN && (values(args[0])[0] ?? '.') === '.',
      );
    if (/^[ir]?glob$/.test(name)) {
      const folder = base();
      const prefix = (folder ? `${folder}/` : '') + (name === 'rglob' ? '**/' : '');
      return folder === UNKNOWN ? [] : values(args[0]).map((pattern) => markGlobs(prefix + pattern));
    }
    if (!/^(Path|join|resolve|abspath|realpath|expanduser|expand_path|str|)$/.test(name)) return [];
    const paths = args[0]
      ? args.length === 1
        ? values(args[0])
        : joined(args.slice(0, 8), '/')
      : values(receiver);
    return name.startsWith('expand') ? paths.map((path) => path.replace(/^~/, this.#home)) : paths;
  }
}

/** Splits code at each separator outside brackets, up to the bracket that closes it or the end of the statement. */
function untilClosed(code: string, separator = ','): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of code) {
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) && --depth < 0) break;
    if (depth === 0 && character === ';') break;
    if (depth === 0 && character === separator) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}
