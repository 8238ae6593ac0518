import { isCurrent } from '../gates/runs.ts';
import { quoteOutput } from '../gates/wording.ts';
import type { SeenCheck, StopContext } from './context.ts';

const MAKE_IT_PASS = 'Make it pass, or tell the user that it does not.';

/** What stands against calling the work verified, with the next step. */
export function doubts({ gates, trustsGates, runs, complaints, checks }: StopContext): string | undefined {
  const lines = gates.map(({ id, command }) => {
    if (!isCurrent(runs, id)) return `Gate "${id}" has not run since the last edit. Run \`${command}\`.`;
    return runs[id]?.status === 'passed' ? undefined : `${complaints[id]}\n${MAKE_IT_PASS}`;
  });
  const isGate = (check: SeenCheck) => gates.some(({ command }) => command === check.command);
  if (!trustsGates) lines.push(...checks.filter((check) => !isGate(check)).map(doubtAbout));
  return lines.filter(Boolean).join('\n') || undefined;
}

function doubtAbout({
  ran,
  command = ran,
  status,
  exitCode,
  output,
  editedSince,
}: SeenCheck): string | undefined {
  if (editedSince) {
    const edited = editedSince.length > 0 ? ` (${editedSince.join(', ')})` : '';
    const failed = status === 'failed' ? `, which failed,` : '';
    return `The last run predates the last edit${edited}: \`${ran}\`${failed} has not run since. Run \`${command}\`, or tell the user that the edit is unchecked.`;
  }
  switch (status) {
    case 'failed':
      return `The last run of \`${ran}\` failed${exitCode ? ` with exit code ${exitCode}` : ''}.${quoteOutput({ output })}\n${MAKE_IT_PASS}`;
    case 'masked':
      return `The last check ran as \`${ran}\`, whose exit code is not the check's own, so it is no proof of a pass. Run \`${command}\` alone.`;
    case 'unfinished':
      return `The last run of \`${ran}\` was not seen to finish. Run \`${command}\` to its end, or tell the user that the work is unchecked.`;
    default:
      return undefined;
  }
}
