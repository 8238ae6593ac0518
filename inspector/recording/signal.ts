import type { Entry } from '../../actors/journal/read.ts';
import type { Supervisor } from '../../actors/supervisor/supervisor.ts';
import { gear } from '../../machines/gear/machine.ts';
import type { Control } from '../../machines/gear/signal.ts';

export interface Point {
  seq: number;
  at: number;
}

export interface Mark extends Point {
  kind: 'refusal' | 'notice';
  text: string;
}

/** More points than this cannot be told apart on a screen. */
const RESOLUTION = 600;

/** Gathers the failure rate, the gears, the notices and the refusals over a session. */
export class Signal {
  readonly #rates: (Point & { rate: number })[] = [];
  readonly #gears: (Point & { gear: string })[] = [];
  readonly #marks: Mark[] = [];
  #control?: Control;
  #last: Point = { seq: 0, at: 0 };
  #results = -1;

  add({ seq, event }: Entry, supervisor: Supervisor): void {
    const { at } = event;
    this.#last = { seq, at };
    if ('verdict' in event && (event.verdict.withheld ?? event.verdict.decision) === 'deny')
      this.#marks.push({ seq, at, kind: 'refusal', text: event.verdict.reason });
    if (event.type === 'notices.delivered') {
      const told = [...event.notices, ...(event.withheld ?? [])].filter(({ kind }) => kind !== 'status');
      const text = told.map((notice) => notice.text).join('\n');
      if (text) this.#marks.push({ seq, at, kind: 'notice', text });
    }

    const context = supervisor.find(gear)?.context;
    if (!context) return;
    const { control, signal, engaged } = context;
    this.#control = control;
    if (signal.results !== this.#results) this.#rates.push({ seq, at, rate: signal.rate });
    this.#results = signal.results;
    if (engaged.gear !== this.#gears.at(-1)?.gear) this.#gears.push({ seq, at, gear: engaged.gear });
  }

  /** The plot's data. In a long session each sliver of the axis keeps its highest rate and its first marks. */
  summary() {
    const sliver = ({ seq }: Point) => Math.floor((seq * RESOLUTION) / Math.max(this.#last.seq, RESOLUTION));
    const marksOf = (kind: Mark['kind']) => this.#marks.filter((mark) => mark.kind === kind);
    return {
      control: this.#control,
      last: this.#last,
      results: this.#results,
      rates: thin(this.#rates, sliver, (kept, next) => next.rate > kept.rate),
      gears: thin(this.#gears, sliver, () => true),
      marks: [marksOf('notice'), marksOf('refusal')].flatMap((marks) => thin(marks, sliver, () => false)),
    };
  }
}

function thin<Item extends Point>(
  items: Item[],
  groupOf: (item: Item) => number,
  replaces: (kept: Item, next: Item) => boolean,
): Item[] {
  const groups = new Map<number, Item>();
  for (const item of items) {
    const kept = groups.get(groupOf(item));
    if (!kept || replaces(kept, item)) groups.set(groupOf(item), item);
  }
  return [...groups.values()];
}
