import type { Rule } from '../rule.ts';

/** For a command that does not parse, or is past a limit. `problem` is a phrase that follows "The command". */
export function unreadableRule(problem: string): Rule {
  return {
    id: 'unreadable-command',
    reason: `${problem}, so the guard cannot tell what it would do`,
    safer: 'Fix its syntax, or split it into simpler commands.',
    // The model can mend this itself, so no person is troubled.
    final: true,
  };
}
