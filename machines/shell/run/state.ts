import { UNKNOWN } from '../words.ts';
import { type Invocation, type Place, TooComplex } from './invocation.ts';

/** The most programs that one command may start, with its loops unrolled. */
const MAX_INVOCATIONS = 20_000;
/** The most shells, wrappers and functions within one another. */
const MAX_NESTING = 32;
/** The most characters that expansion may produce in all. */
const MAX_WORK = 20_000_000;

/** What one shell knows. A subshell gets a copy. */
export interface ShellState {
  cwd: string;
  /** Where the shell still is if its last `cd` failed. */
  strayed?: string;
  /** As `strayed`, until the statement that holds the `cd` has ended. */
  straying?: string;
  errexit: boolean;
  variables: Map<string, string[]>;
  functions: Map<string, (state: ShellState, stdin?: string) => string>;
  machine: Invocation['machine'];
  optional: boolean;
  missing?: string;
  depth: number;
}

/** What all the shells of one command share. */
export class Trace {
  readonly invocations: Invocation[] = [];
  /** The text of files that the command itself writes, and may go on to run. */
  readonly written = new Map<string, string>();
  /** Scripts that run when the command ends. */
  readonly traps: (() => void)[] = [];
  readonly place: Place;
  #work = 0;

  constructor(place: Place) {
    this.place = place;
  }

  spend(characters: number): void {
    this.#work += characters + 20;
    if (this.#work > MAX_WORK) throw new TooComplex();
  }

  record(invocation: Invocation, state: ShellState): void {
    this.invocations.push(invocation);
    if (state.strayed !== undefined && invocation.cwd === state.cwd) {
      this.invocations.push({ ...invocation, cwd: state.strayed });
    }
    if (this.invocations.length > MAX_INVOCATIONS) throw new TooComplex();
  }

  /** A copy of a shell's state, one level deeper. */
  fork(state: ShellState, changes?: Partial<ShellState>): ShellState {
    if (state.depth >= MAX_NESTING) throw new TooComplex();
    this.spend(10 * (state.variables.size + state.functions.size));
    const copies = { variables: new Map(state.variables), functions: new Map(state.functions) };
    return { ...state, ...copies, depth: state.depth + 1, ...changes };
  }

  lookup(state: ShellState, name: string): string[] | undefined {
    if (name === 'PWD') return [state.cwd];
    const own = /^[1-9]$/.test(name)
      ? state.variables.get('@')?.slice(Number(name) - 1)
      : state.variables.get(name === '*' ? '@' : name);
    if (own) return own;
    if (name === '$' || name === 'RANDOM') return ['32768'];
    if (state.machine !== 'local') return undefined;
    const inherited = Object.hasOwn(this.place.env, name) ? this.place.env[name] : undefined;
    return inherited !== undefined ? [inherited] : name === 'TMPDIR' ? ['/tmp'] : undefined;
  }
}

/** What each program that a shell starts takes from it. */
export function settingOf({ cwd, machine, optional, missing }: ShellState) {
  return { cwd, machine, optional, missing };
}

/** After one of several branches has run: what they disagree on is unknown. */
export function mergeBranches(state: ShellState, branches: ShellState[]): void {
  for (const name of new Set(branches.flatMap((branch) => [...branch.variables.keys()]))) {
    const [first, ...others] = branches.flatMap((branch) => {
      const values = branch.variables.get(name);
      return values ? [values] : [];
    });
    const agreed = first && others.every((values) => values.join() === first.join());
    state.variables.set(name, agreed ? first : [UNKNOWN]);
  }
  const moved = branches.find((branch) => branch.cwd !== state.cwd);
  if (!moved) return;
  state.strayed = branches.find((branch) => branch.cwd !== moved.cwd)?.cwd;
  state.cwd = moved.cwd;
}
