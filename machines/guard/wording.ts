import { plural } from '../quantities.ts';
import { excerpt } from '../text/clip.ts';
import type { Action, UserRule } from './feedforward.ts';

const NAMED_FILES = 8;

export const APPROVAL = {
  approved: 'The user approved it.',
  rejected: 'The user was asked, and said no.',
  unanswered: 'The user was asked, and gave no answer, so it was not run.',
  unavailable:
    'That needs a person to approve it, and nobody can be asked in this session, so it was not run.',
};

export const UNKNOWN_TARGET = 'What it names is known only when it runs, so name the paths.';
export const ON_ANOTHER_MACHINE =
  'It runs on another machine or in a container, where the guard cannot see what would be lost.';

export const onlyCopy = (files: string[]) =>
  `This would lose the user's work, which is in no commit: ${listed(files)}.`;
export const outside = (paths: string[]) => `No checkpoint covers ${listed(paths)}, outside the workspace.`;
export const history = (path: string) =>
  `This would lose the repository ${listed([path])}, with its stashes and unpushed commits.`;
export const sharedTemp = (path: string) => `${listed([path])} also holds other programs' files.`;
export const protectedFile = (path: string) => `It reaches ${listed([path])}.`;
export const stashed = (name: string, files: string[]) =>
  `${name} holds the user's changes to ${listed(files)}.`;
export const unmerged = (ref: string, count: number) =>
  `${listed([ref])} has ${plural(count, 'commit')} that no other branch or tag has.`;
export const pushed = (branch: string) => `Others may have pushed to ${listed([branch])}, or built on it.`;
export const unchecked = (cause: string) =>
  `The guard could not check what would be lost: ${excerpt(cause)}.`;

function listed(names: string[]): string {
  const shown = names
    .slice(0, NAMED_FILES)
    .map((name) => excerpt(/^[^\p{C}\s,]+$/u.test(name) ? name : JSON.stringify(name), 200));
  return shown.join(', ') + (names.length > NAMED_FILES ? ' and more' : '');
}

export function userRule({ id, reason, action }: UserRule, effect: Action): { text: string; safer: string } {
  const text = `The call matches the user's rule ${id}.${reason ? ` ${reason}` : ''}`;
  if (effect !== 'advise') return { text, safer: 'Take another way, or ask the user to do it.' };
  const strategy = typeof action === 'string' ? action : action.strategy;
  if (strategy === 'advise') return { text, safer: '' };
  return { text, safer: strategy === 'retry+timeout' ? retryAdvice(action) : `Its strategy is ${strategy}.` };
}

export function networkAdvice(evidence: string, action?: UserRule['action']): string {
  return `That command failed on the network ("${excerpt(evidence, 80)}"), which says nothing about the code. ${retryAdvice(action)}`;
}

function retryAdvice(action?: UserRule['action']): string {
  const { retry = 2, timeout = 30_000 } = typeof action === 'object' ? action : {};
  return `Retry at most ${retry} times, with a timeout of ${timeout / 1000} s. If it still fails, go on without it or tell the user.`;
}
