import type { Redirection } from 'unbash';
import { UNKNOWN, writesFile } from '../words.ts';
import type { RunningShell } from './builtins.ts';
import { expandFields, expandParts, expandText } from './expand.ts';
import { pathOf } from './invocation.ts';
import { settingOf } from './state.ts';

/** What redirections put on standard input. */
export function inputOf(
  redirects: readonly Redirection[],
  { state, trace, scope }: RunningShell,
): string | undefined {
  let input: string | undefined;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      input = redirect.body.parts ? expandParts(redirect.body.parts, scope) : redirect.body.text;
    } else if (redirect.target && redirect.type === 'HereString') input = expandText(redirect.target, scope);
    else if (redirect.target && !writesFile(redirect)) {
      const [first] = redirect.target.parts ?? [];
      const text = first?.type === 'ProcessSubstitution' ? scope.substitute(first.script) : undefined;
      const file = text === undefined ? pathOf(state, expandText(redirect.target, scope)) : '';
      if (redirect.operator === '<') input = text ?? trace.written.get(file) ?? UNKNOWN;
    }
  }
  return input;
}

/** Records the files that are written, and gives what is left on standard output. */
export function redirectOutput(
  redirects: readonly Redirection[],
  { output, argv }: { output: string; argv: string[] },
  { state, trace, scope }: RunningShell,
): string {
  let left = output;
  for (const source of redirects) {
    if (source.type !== 'Redirect' || !source.target || !writesFile(source)) continue;
    const program = source.operator.endsWith('>>') || source.operator === '<>' ? '>>' : '>';
    for (const file of expandFields(source.target, scope)) {
      const args = [file, ...argv];
      trace.record(
        { ...settingOf(state), program, spelling: program, args, env: [], stdin: left, source },
        state,
      );
      if (source.descriptor) continue;
      const path = pathOf(state, file);
      trace.written.set(path, program === '>' ? left : (trace.written.get(path) ?? '') + left);
      left = '';
    }
  }
  return left;
}
