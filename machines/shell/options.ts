/** A program's arguments, sorted the way getopt would sort them. */
export class Options {
  /** Arguments that are neither an option nor an option's value. */
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  readonly beforeDashes: number | undefined;
  readonly #found: [name: string, value: string | undefined][] = [];

  /**
   * @param valued The options that take a value, separated by spaces: `'-n -u --user'`.
   * @param stopAtOperand Treat everything from the first operand on as operands, as wrappers do.
   */
  constructor(args: readonly string[], valued = '', stopAtOperand = false) {
    const takesValue = (name: string) => valued !== '' && ` ${valued} `.includes(` ${name} `);
    let index = 0;
    for (; index < args.length; index++) {
      const arg = args[index] ?? '';
      if (arg === '--') {
        this.beforeDashes = this.operands.length;
        index++;
        break;
      }
      if (arg[0] !== '-' || arg === '-') {
        if (stopAtOperand) break;
        this.operands.push(arg);
      } else if (arg[1] === '-' || takesValue(arg)) {
        const equals = arg.indexOf('=');
        if (equals > 0) this.#found.push([arg.slice(0, equals), arg.slice(equals + 1)]);
        else this.#found.push([arg, takesValue(arg) ? args[++index] : undefined]);
      } else {
        for (let at = 1; at < arg.length; at++) {
          const name = `-${arg[at]}`;
          const value = takesValue(name) ? arg.slice(at + 1) || args[++index] : undefined;
          this.#found.push([name, value]);
          if (value !== undefined) break;
        }
      }
    }
    this.operands = this.operands.concat(args.slice(index));
  }

  /** Whether any of these options was given. */
  has(...names: string[]): boolean {
    return this.#found.some(([name]) => names.includes(name));
  }

  /** How many times these options were given. */
  count(...names: string[]): number {
    return this.#found.filter(([name]) => names.includes(name)).length;
  }

  /** The values of these options, in order. */
  values(...names: string[]): string[] {
    return this.#found.flatMap(([name, value]) =>
      value !== undefined && names.includes(name) ? [value] : [],
    );
  }

  /** The last value of these options. */
  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }
}

/** A set from names separated by white space. */
export function names(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
