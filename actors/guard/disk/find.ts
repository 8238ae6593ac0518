import type { Stats } from 'node:fs';
import { findActionEnd } from '../../../machines/shell/read-only.ts';
import { globMatcher, markGlobs } from '../../../machines/shell/run/glob.ts';
import { baseName } from '../../../machines/shell/run/paths.ts';
import { entryOf, type Lister } from './entries.ts';

/** One file that `find` visits. Actions mark it as they are reached. */
interface Visit {
  path: string;
  /** The path as `find` prints it. */
  shown: string;
  isFolder: boolean;
  isLink: boolean;
  selected?: boolean;
  pruned?: boolean;
}

/** A test that is not understood gives `undefined`: it may hold, and it may not. */
type Test = (visit: Visit) => boolean | undefined;

const TAKES_VALUE =
  /^-(i?(name|path|wholename|regex|lname)|x?type|[acm](time|min)|size|perm|user|group|[ug]id|links|inum|[ac]?newer\w*|samefile|regextype|printf|fstype|(max|min)depth)$/;
const ALWAYS = /^-(true|depth|xdev|mount|daystart|follow|regextype|print[0f]?|ls|delete|(max|min)depth)$/;
const UNITS: Record<string, number> = { c: 1, k: 1024, M: 1024 ** 2, G: 1024 ** 3 };

/** The arguments of `find`, in which `-selected` marks the action of interest. With none, that is printing. */
export class FindExpression {
  readonly roots: string[];
  /** The patterns of its `-name` tests, if it selects by nothing wider. */
  readonly names: string[] = [];
  readonly #words: string[];
  readonly #test: Test;
  readonly #action: RegExp;
  readonly #depth = { min: 0, max: Number.POSITIVE_INFINITY };
  #at = 0;

  constructor(all: string[]) {
    const args = all.slice(all.findIndex((arg) => !/^-[HLPE]$/.test(arg)));
    const start = args.findIndex((arg) => /^[-(!]/.test(arg));
    const roots = start < 0 ? args : args.slice(0, start);
    this.roots = roots.length > 0 ? roots : ['.'];
    const words = args.slice(roots.length);
    this.#action = words.includes('-selected') ? /^-selected$/ : /^-print[0f]?$/;
    this.#words = words.some((word) => this.#action.test(word)) ? words : ['(', ...words, ')', '-print'];
    this.#test = this.#either();
    if (words.some((word) => word === '!' || word === '-not' || word === '-prune')) this.names = [];
  }

  /** The paths that reach the action, at or below one path. */
  select(path: string, shown: string, lister: Lister, depth = 0): string[] {
    const stat = entryOf(path);
    const selected: string[] = [];
    const visit = (entry: Visit, level: number): void => {
      if (level >= this.#depth.min) this.#test(entry);
      if (entry.selected) selected.push(entry.path);
      if (!entry.isFolder || entry.pruned || level >= this.#depth.max) return;
      for (const child of lister.list(entry.path))
        visit({ ...child, shown: `${entry.shown.replace(/\/$/, '')}/${child.name}` }, level + 1);
    };
    if (stat && depth <= this.#depth.max)
      visit({ path, shown, isFolder: stat.isDirectory(), isLink: stat.isSymbolicLink() }, depth);
    return selected;
  }

  #either(): Test {
    const choices = [this.#all()];
    while (/^(-or?|,)$/.test(this.#words[this.#at] ?? '') && ++this.#at) choices.push(this.#all());
    return shortCircuit(choices, true);
  }

  #all(): Test {
    const tests: Test[] = [];
    while (!/^(-or?|,|\))$/.test(this.#words[this.#at] ?? ')')) tests.push(this.#one());
    return shortCircuit(tests, false);
  }

  #one(): Test {
    const word = this.#words[this.#at++] ?? '';
    if (word === '!' || word === '-not') {
      const test = this.#one();
      return (visit) => {
        const result = test(visit);
        return result === undefined ? result : !result;
      };
    }
    if (word === '(') {
      const test = this.#either();
      this.#at++;
      return test;
    }
    if (/^-(exec|ok)/.test(word)) this.#at = findActionEnd(this.#words, this.#at - 1) + 1;
    const value = TAKES_VALUE.test(word) ? (this.#words[this.#at++] ?? '') : '';
    if (word === '-maxdepth' || word === '-mindepth')
      this.#depth[word === '-maxdepth' ? 'max' : 'min'] = Number(value);
    if (word === '-name' || word === '-iname') this.names.push(value);
    if (this.#action.test(word)) return (visit) => (visit.selected = true);
    if (word === '-prune') return (visit) => (visit.pruned = true);
    return ALWAYS.test(word) || /^-a(nd)?$/.test(word) ? () => true : primary(word, value);
  }
}

function shortCircuit(tests: Test[], stopsOn: boolean): Test {
  return (visit) => {
    let certain = true;
    for (const test of tests) {
      const { pruned } = visit;
      const result = test(visit);
      // A prune that may not be reached must not hide what lies below.
      if (!certain) visit.pruned = pruned;
      if (result === stopsOn) return stopsOn;
      certain &&= result !== undefined;
    }
    return certain ? !stopsOn : undefined;
  };
}

function primary(word: string, value: string): Test {
  if (/^-i?(name|path|wholename)$/.test(word)) {
    const fold = (text: string) => (word[1] === 'i' ? text.toLowerCase() : text);
    const matches = globMatcher(markGlobs(fold(value)));
    return ({ shown }) =>
      matches(fold(word.endsWith('path') || word.endsWith('wholename') ? shown : baseName(shown)));
  }
  if (word === '-type') return ({ isFolder, isLink }) => value.includes(isFolder ? 'd' : isLink ? 'l' : 'f');
  // What is empty holds nothing to lose.
  if (word === '-empty') return ({ path, isFolder }) => !isFolder && entryOf(path)?.size === 0;
  if (word === '-xtype' && value === 'l') return ({ isLink }) => (isLink ? undefined : false);
  const [, sign, amount, unit = ''] = /^([+-]?)(\d+)([ckMG]?)$/.exec(value) ?? [];
  const age = (stat: Stats, milliseconds: number) => Math.floor((Date.now() - stat.mtimeMs) / milliseconds);
  const measure = new Map<string, (stat: Stats) => number>([
    ['-mtime', (stat) => age(stat, 86_400_000)],
    ['-mmin', (stat) => age(stat, 60_000)],
    ['-size', (stat) => Math.ceil(stat.size / (UNITS[unit] ?? 512))],
  ]).get(word);
  if (!measure || amount === undefined) return () => undefined;
  return ({ path }) => {
    const stat = entryOf(path);
    return stat && Math.sign(measure(stat) - Number(amount)) === (sign ? Number(`${sign}1`) : 0);
  };
}
