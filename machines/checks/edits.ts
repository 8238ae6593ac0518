import type { ToolCall } from '../calls/call.ts';

const EDITOR = /^(sed|perl|awk|patch|tee|cp|mv|rm|ed|apply_patch|git (apply|mv|rm|checkout|restore|stash))\b/;
const SCRATCH_OUTPUT = /^[\d&]*>+\|? (\/tmp\/|\S+\.(log|out)$)/;

/** Whether a call's own text shows that it edits files. What other programs change is known only from the disk. */
export function isEditing({ kind, shell }: ToolCall): boolean {
  if (!shell) return kind === 'edit';
  return shell.writers.some((part) =>
    /^[\d&]*>/.test(part)
      ? !SCRATCH_OUTPUT.test(part)
      : EDITOR.test(part) && !(shell.check && part.startsWith('tee ')),
  );
}

const PROSE = /\.(md|mdx|markdown|rst|adoc|asciidoc)$/i;
const WELL_KNOWN = /(^|\/)(readme|licen[cs]e|copying|changelog|changes|notes?|notice|authors|todo)(\.txt)?$/i;
const IN_DOCS = /(^|\/)docs?\/.*\.(txt|png|jpe?g|gif|svg|pdf)$/i;

/** Whether changed paths include code of the workspace. An empty list stands for paths that are unknown. */
export function touchesCode(paths: string[], workspace: string): boolean {
  const isCode = (path: string) => {
    const inside = path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path;
    return !/^(\.\.)?\//.test(inside) && ![PROSE, WELL_KNOWN, IN_DOCS].some((docs) => docs.test(inside));
  };
  return paths.length === 0 || paths.some(isCode);
}
