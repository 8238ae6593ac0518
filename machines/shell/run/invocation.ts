import type { SyntaxNode } from 'unbash';
import { resolvePath } from './paths.ts';

/**
 * One program that a command would start, with its arguments expanded as far as they can be known.
 * A redirection is the program `>` or `>>`, whose arguments are the file and then the command that feeds it.
 */
export interface Invocation {
  program: string;
  /** The program as it was spelt, with its folder. */
  spelling: string;
  args: string[];
  cwd: string;
  /** `NAME=value` words set for this program. */
  env: string[];
  stdin?: string;
  /** `remote` runs on files that cannot be seen from here; `throwaway` in a container that is new and unmounted. */
  machine: 'local' | 'remote' | 'throwaway';
  /** What follows may run even if this did not. */
  optional: boolean;
  /** A file that a test has just found missing, as in `[ -f .env ] || cp example .env`. */
  missing?: string;
  /** The part of the command that it came from. */
  source: Extract<SyntaxNode, { type: 'Command' | 'Redirect' }>;
}

/** Where a command is typed. The two questions are left out when there is no disk to ask. */
export interface Place {
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  isFolder?(path: string): boolean;
  /** The root of the repository that holds a folder. */
  repositoryOf?(folder: string): string | undefined;
}

/** An argument as an absolute path. */
export function pathOf(invocation: Pick<Invocation, 'cwd'>, argument: string): string {
  return resolvePath(invocation.cwd, argument);
}

/** Thrown when following a command would take more than its share of time or memory. */
export class TooComplex extends Error {}
