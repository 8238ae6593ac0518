import {
  type Command,
  forEachChild,
  type ParsedScript,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';

/** The longest command that is analysed, in characters. Heredocs count. */
export const MAX_COMMAND_CHARS = 1_000_000;
/** The deepest syntax tree that is analysed. A substitution or a loop adds three to five levels. */
const MAX_TREE_DEPTH = 200;
/** Each substitution is parsed again, so this caps the characters in all of them, nested ones counted anew. */
const MAX_REPARSED_CHARS = MAX_COMMAND_CHARS;

/** A parsed command, with every part that can run or write listed in source order. */
export interface Shell {
  script: ParsedScript;
  /** Simple commands at any depth, including those in substitutions and function bodies. */
  commands: Command[];
  /** Redirections on compound commands. A simple command carries its own. */
  redirects: Redirection[];
}

/** Why a command could not be analysed, as a phrase that follows "The command". */
export interface Unreadable {
  problem: string;
}

let latest: { source: string; parsed: Shell | Unreadable } | undefined;

/** Parses Bash source, nested scripts included. Never throws. A call and its guard ask in turn, and share one tree. */
export function parseShell(source: string): Shell | Unreadable {
  if (latest?.source !== source) latest = { source, parsed: parseAnew(source) };
  return latest.parsed;
}

function parseAnew(source: string): Shell | Unreadable {
  if (source.length > MAX_COMMAND_CHARS) return { problem: `is longer than ${MAX_COMMAND_CHARS} characters` };
  if (opensTooMany(source)) return { problem: 'is nested too deeply' };
  const commands: Command[] = [];
  const redirects: Redirection[] = [];
  let problem: string | undefined;
  let depth = 0;
  let reparsed = 0;

  const visit = (node: SyntaxNode): void => {
    if (problem) return;
    if (node.type === 'Command') commands.push(node);
    else if (node.type === 'Redirected') redirects.push(...node.redirects);
    else if (node.type === 'Script' && node.errors?.[0])
      problem = `does not parse (${node.errors[0].message})`;
    else if (isSubstitution(node)) {
      reparsed += node.end - node.pos;
      if (reparsed > MAX_REPARSED_CHARS || !node.script) problem = 'is nested too deeply';
    }
    if (++depth > MAX_TREE_DEPTH) problem = 'is nested too deeply';
    if (!problem) forEachChild(node, visit);
    depth--;
  };

  try {
    const script = parse(source);
    visit(script);
    return problem ? { problem } : { script, commands, redirects };
  } catch {
    // The parser recurses on a few constructs, and can run out of stack before its own limit applies.
    return { problem: 'is nested too deeply' };
  }
}

/** The parser reads the rest of the text again for each substitution that is left open. */
function opensTooMany(source: string): boolean {
  if (source.length < MAX_TREE_DEPTH * 2) return false;
  let open = 0;
  for (const [mark] of source.matchAll(/[$<>]\(|\)/g)) {
    open = mark === ')' ? Math.max(open - 1, 0) : open + 1;
    if (open > MAX_TREE_DEPTH) return true;
  }
  return false;
}

function isSubstitution(node: SyntaxNode) {
  return node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution';
}
