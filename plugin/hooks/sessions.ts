import type { Host } from '../../actors/session/host.ts';
import type { Session } from '../../actors/session/session.ts';
import type { Steersman } from '../../actors/session/steersman.ts';

/** Whose event or call it is, in the host's own ids. */
export interface Caller {
  sessionId: string;
  /** Set inside a subagent. */
  agentId?: string;
  cwd: string;
}

/** Opens a caller's session, as one of the processes that serve it. Only a new session reads the settings files. */
export async function openCallersSession(
  steersman: Steersman,
  { sessionId: id, agentId, cwd }: Caller,
  host: Host,
  resumed = false,
): Promise<Session> {
  const stored = await steersman.courier?.attempt((store) => store.session(id));
  const loaded = stored ? undefined : (await import('../../actors/settings/load.ts')).loadSettings(cwd);
  const session = await steersman.open({
    id,
    workspace: cwd,
    host,
    settings: loaded?.settings,
    shared: !resumed,
  });
  if (loaded?.problem) await session.reportFault(loaded.problem);
  if (loaded?.untrusted && !session.recorder.trouble) host.warn?.(loaded.untrusted);
  if (!agentId) return session;
  const { workspace, settings } = session.info;
  return steersman.open({
    id: subagentSessionId(id, agentId),
    workspace,
    settings,
    host,
    parent: session,
    shared: true,
  });
}

/** The subagent's id comes first, so that a prefix of the parent's id still names one session. */
const subagentSessionId = (sessionId: string, agentId: string) => `${agentId}@${sessionId}`;

/** The host's ids for one of Steersman's sessions. */
export function callerOf({
  id,
  parent,
  workspace,
}: {
  id: string;
  parent?: string;
  workspace: string;
}): Caller {
  return { sessionId: parent ?? id, agentId: parent && id.slice(0, -parent.length - 1), cwd: workspace };
}
