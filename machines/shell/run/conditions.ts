import type { SyntaxNode, Word } from 'unbash';
import { expandText, type Scope } from './expand.ts';

const EXISTS = /^-[efs]$/;

/** The file that is known to be missing or empty when a test such as `[ -f FILE ]` has succeeded, or has failed. */
export function missingFile(
  test: SyntaxNode | undefined,
  succeeded: boolean,
  scope: Scope,
): string | undefined {
  const named = (operator: string | undefined, word: Word | undefined, negated: boolean) =>
    word && negated === succeeded && EXISTS.test(operator ?? '') ? expandText(word, scope) : undefined;
  switch (test?.type) {
    case 'CompoundList':
      return missingFile(test.commands.at(-1)?.command, succeeded, scope);
    case 'Pipeline': {
      const negated = test.prefixes[0]?.type === 'Negation';
      return missingFile(test.commands.at(-1), succeeded !== negated, scope);
    }
    case 'TestCommand':
      return missingFile(test.expression, succeeded, scope);
    case 'TestNot':
      return missingFile(test.operand, succeeded === (test.negations.length % 2 === 0), scope);
    case 'TestUnary':
      return named(test.operator, test.operand, false);
    case 'Command': {
      const words = test.args.flatMap((arg) => (arg.type === 'Word' && arg.value !== ']' ? arg : []));
      const negated = words[0]?.value === '!';
      const [operator, file, more] = words.slice(Number(negated));
      return /^(\[|test)$/.test(test.name?.value ?? '') && !more
        ? named(operator?.value, file, negated)
        : undefined;
    }
    default:
      return undefined;
  }
}
