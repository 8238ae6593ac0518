import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { UNKNOWN } from '../words.ts';
import { expandBraces, MAX_FIELDS } from './braces.ts';
import { globMatcher, markGlobs } from './glob.ts';
import { TooComplex } from './invocation.ts';
import { GLOB, isLiteral } from './paths.ts';

/** What expansion needs from the shell. */
export interface Scope {
  /** A variable's value, an array's elements, or nothing if it is not known. */
  lookup(name: string): string[] | undefined;
  /** Follows a substitution, and gives what it would print. */
  substitute(script: ParsedScript | undefined): string;
  /** Counts work against the command's budget. */
  spend(characters: number): void;
}

/** Separates the fields of a word while it is being built. */
const BREAK = '\x03';
/** Holds the place of an empty quoted string, which is a field where an empty expansion is none. */
const EMPTY = '\x04';

/** The arguments that a word becomes: braces, tilde, variables, substitutions and splitting. Globs are marked. */
export function expandFields(word: Word, scope: Scope): string[] {
  if (!word.parts) return [withTilde(word, word.value, scope)];
  let texts = [''];
  for (const part of word.parts) {
    const choices =
      part.type === 'BraceExpansion' ? braceChoices(part, scope) : [partText(part, scope, true)];
    if (texts.length * choices.length > MAX_FIELDS) throw new TooComplex();
    texts = texts.flatMap((text) => choices.map((choice) => text + choice));
  }
  return texts.flatMap((text) => {
    scope.spend(text.length);
    const fields = withTilde(word, text, scope).split(BREAK);
    return fields.filter(Boolean).map((field) => field.replaceAll(EMPTY, ''));
  });
}

/** A word where the shell does not split it: an assignment's value, or a here-string. */
export function expandText(word: Word, scope: Scope): string {
  return withTilde(word, word.parts ? expandParts(word.parts, scope) : word.value, scope);
}

/** Parts as if they stood between double quotes. */
export function expandParts(parts: readonly WordPart[], scope: Scope): string {
  const text = parts.map((part) => partText(part, scope, false)).join('');
  scope.spend(text.length);
  return text.replaceAll(EMPTY, '').replaceAll(BREAK, ' ');
}

function withTilde(word: Word, text: string, scope: Scope): string {
  if (text[0] !== '~' || (word.text[0] !== '~' && word.text[0] !== '{')) return text;
  return text.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user) => {
    if (user === '' || user === scope.lookup('USER')?.[0]) return scope.lookup('HOME')?.[0] ?? '/home/user';
    return user === '+' ? (scope.lookup('PWD')?.[0] ?? UNKNOWN) : `/home/${user}`;
  });
}

function braceChoices(part: Extract<WordPart, { type: 'BraceExpansion' }>, scope: Scope): string[] {
  if (!part.parts) return expandBraces(markGlobs(part.text));
  return expandBraces(`{${part.parts.map((inner) => partText(inner, scope, true)).join('')}}`);
}

function partText(part: WordPart, scope: Scope, unquoted: boolean): string {
  const split = (text: string) => {
    scope.spend(text.length);
    return unquoted ? markGlobs(text).replace(/[ \t\n]+/g, BREAK) : text;
  };
  switch (part.type) {
    case 'Literal':
      return part.value;
    case 'SingleQuoted':
      return part.value || EMPTY;
    case 'AnsiCQuoted':
      // An escape such as \x02 must not pass for one of the markers.
      return (isLiteral(part.value) ? part.value : UNKNOWN) || EMPTY;
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((inner) => partText(inner, scope, false)).join('') || EMPTY;
    case 'Glob':
    case 'ExtendedGlob':
      return unquoted ? GLOB + part.text : part.text;
    case 'BraceExpansion':
      return part.text;
    case 'SimpleExpansion': {
      const name = part.text.slice(1);
      const values = scope.lookup(name) ?? [UNKNOWN];
      return split(name === '@' || name === '*' ? values.join(BREAK) : (values[0] ?? ''));
    }
    case 'ParameterExpansion':
      return split(parameterText(part, scope));
    case 'CommandExpansion':
      return split(scope.substitute(part.script).trimEnd());
    case 'ProcessSubstitution':
      scope.substitute(part.script);
      return '/dev/fd/63';
    case 'ArithmeticExpansion':
      return '0';
  }
}

function parameterText(
  { parameter, prefix, index, operation }: ParameterExpansionPart,
  scope: Scope,
): string {
  const values = prefix ? undefined : scope.lookup(parameter);
  const whole = /^[@*]$/.test(index?.value ?? parameter);
  const value = whole
    ? values?.join(BREAK)
    : values && (values[Number(index?.value ?? 0)] ?? (index ? UNKNOWN : ''));
  if (!operation) return value ?? UNKNOWN;
  if (operation.type === 'Default') {
    const operand = expandText(operation.operand, scope);
    if (operation.operator.endsWith('+')) return value ? operand : '';
    if (operation.operator.endsWith('?')) return value || UNKNOWN;
    return value || operand;
  }
  if (operation.type !== 'Remove' || value === undefined || !isLiteral(value)) return UNKNOWN;
  const pattern = expandText(operation.operand, scope);
  scope.spend(value.length * value.length * (pattern.length + 1));
  const matches = globMatcher(markGlobs(pattern));
  const fromStart = operation.operator[0] === '#';
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  if (operation.operator.length === 2) lengths.reverse();
  const cut = lengths.find((length) =>
    matches(fromStart ? value.slice(0, length) : value.slice(value.length - length)),
  );
  return fromStart ? value.slice(cut ?? 0) : value.slice(0, value.length - (cut ?? 0));
}
