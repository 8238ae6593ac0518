import type { EventOf } from '../events.ts';
import { actionOf, matches, type UserRule } from './feedforward.ts';

/** A command that is there to reach another machine. Tests may print the same errors, and mean something else. */
const USES_NETWORK =
  /(^|[\s;&|(/])(curl|wget|ssh|scp|rsync|gh|npx|aws|gcloud|az|git( -[Cc] \S+)* (clone|fetch|pull|push|ls-remote|submodule)|(npm|pnpm|yarn|bun) (i|ci|install|add|update|view|publish|audit)|(pip3?|uv|poetry|conda|gem|bundle|cargo|go|composer|brew|apk|apt|apt-get|dnf|yum)( -\S+)* (install|add|sync|get|fetch|update|download|mod)|docker (pull|push|build))(\s|$)/;
const NETWORK_ERROR =
  /\b(ETIMEDOUT|ECONNRESET|ECONNREFUSED|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ReadTimeoutError|socket hang up|(could not|unable to|failed to) (resolve host|connect to)|temporary failure (in name resolution|resolving)|name or service not known|connection (timed out|reset|refused)|network is unreachable|operation timed out|TLS handshake timeout|empty reply from server|remote end hung up|50[234] (bad gateway|service unavailable|gateway time-?out)|returned error: 50[234])/i;

/** Whether the `network-unstable` advice is on, and is about this call. `change` is the user's rule of that id. */
export function usesNetwork({ call }: EventOf<'call.finished'>, change?: UserRule): boolean {
  if (call.command === undefined || (change && actionOf(change) !== 'advise')) return false;
  return change?.pattern === undefined
    ? USES_NETWORK.test(call.command)
    : matches(change, { tool: call.tool, command: call.command });
}

/** The words in which a call reported a network failure. A pipe can hide the exit code, so they are looked for anyway. */
export function networkError({ call, outcome }: EventOf<'call.finished'>): string | undefined {
  const mayHaveFailed = outcome.exitCode !== 0 || call.shell?.canonical.includes(' | ');
  return mayHaveFailed ? NETWORK_ERROR.exec(outcome.output)?.[0] : undefined;
}
