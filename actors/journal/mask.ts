import { maskSecrets } from '../../machines/text/secrets.ts';

/** Keys whose values Steersman or the host made, and by which things are found again. */
const IDENTIFIERS = new Set([
  'type',
  'id',
  'kind',
  'digest',
  'decision',
  'machine',
  'state',
  'workspace',
  'tree',
  'paths',
  'pattern',
]);

/** Masks every text in an event, and keeps the commands that it changed, in memory only, so that they can still run. */
export class Masker {
  readonly #commands = new Map<string, string>();
  readonly #conceal: (text: string) => string;

  /** `conceal` hides what is known to be secret, whatever its shape. */
  constructor(conceal = (text: string) => text) {
    this.#conceal = conceal;
  }

  mask<Value>(value: Value, key = ''): Value {
    if (IDENTIFIERS.has(key)) return value;
    if (typeof value === 'string') {
      const masked = maskSecrets(this.#conceal(value));
      if (masked !== value && /command$/i.test(key)) this.#commands.set(masked, value);
      return masked as Value;
    }
    if (Array.isArray(value)) return value.map((item) => this.mask(item, key)) as Value;
    if (typeof value !== 'object' || value === null) return value;
    const copy: Record<string, unknown> = {};
    for (const name in value) {
      if (value[name] !== undefined) copy[name] = this.mask(value[name], name);
    }
    return copy as Value;
  }

  /** A journalled command as it was given. */
  reveal(command: string): string {
    return this.#commands.get(command) ?? command;
  }
}
