import type { ToolCall } from '../calls/call.ts';
import type { CommandFacts } from '../shell/facts.ts';
import { isNamed } from './check.ts';

const EDITOR = /^(sed|perl|awk|patch|tee|cp|mv|rm|ed|apply_patch|git (apply|mv|rm|checkout|restore|stash))\b/;
const SCRATCH_OUTPUT = /^[\d&]*>+\|? (\/tmp\/|\S+\.(log|out)$)/;

/** Whether a call's own text shows that it edits files. What other programs change is known only from the disk. */
export const isEditing = ({ kind, shell }: ToolCall) =>
  shell ? shell.writers.some((part) => edits(part, shell)) : kind === 'edit';

/** Whether a call runs a named check, and writes nothing else but a log of it. */
export const onlyChecks = ({ shell }: ToolCall) =>
  isNamed(shell?.check) &&
  (shell?.writers ?? []).every(
    (part) => isPartOfCheck(part, shell) || part.startsWith('tee ') || SCRATCH_OUTPUT.test(part),
  );

/** Whether a command goes on to edit files once its check is over. */
export function editsAfterCheck({ shell }: ToolCall): boolean {
  const writers = shell?.writers ?? [];
  const later = writers.slice(writers.findLastIndex((part) => isPartOfCheck(part, shell)) + 1);
  return later.some((part) => EDITOR.test(part) && edits(part, shell));
}

const isPartOfCheck = (part: string, shell?: CommandFacts) => shell?.check?.command?.includes(part) ?? false;

const edits = (part: string, shell?: CommandFacts) =>
  /^[\d&]*>/.test(part)
    ? !SCRATCH_OUTPUT.test(part)
    : EDITOR.test(part) && !(shell?.check && part.startsWith('tee '));

const PROSE = /\.(md|mdx|markdown|rst|adoc|asciidoc)$/i;
const WELL_KNOWN = /(^|\/)(readme|licen[cs]e|copying|changelog|changes|notes?|notice|authors|todo)(\.txt)?$/i;
const BY_PRODUCT = /\.(log|tmp|out|pid|pyc)$/;
const IN_DOCS = /(^|\/)docs?\/.*\.(txt|png|jpe?g|gif|svg|pdf)$/i;

/** Whether changed paths include code of the workspace. An empty list stands for paths that are unknown. */
export function touchesCode(paths: string[], workspace: string): boolean {
  const isCode = (path: string) => {
    const inside = path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
    return (
      !/^(\.\.)?\//.test(inside) &&
      ![PROSE, WELL_KNOWN, IN_DOCS, BY_PRODUCT].some((other) => other.test(inside))
    );
  };
  return paths.length === 0 || paths.some(isCode);
}
