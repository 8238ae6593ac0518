import { closeSync, openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Host } from '../../actors/session/host.ts';
import type { Session } from '../../actors/session/session.ts';
import { Steersman } from '../../actors/session/steersman.ts';
import type { SettingsInput } from '../../machines/settings/settings.ts';
import { digest } from '../../machines/text/digest.ts';
import { printable } from '../terminal.ts';
import { fields, type HookEvent, type Payload, type Reply, text } from './adapter.ts';
import { adapters, type HookHost } from './adapters.ts';
import { react } from './react.ts';
import { type Caller, openCallersSession } from './sessions.ts';
import { locateStateQuickly } from './start/location.ts';

/** What a host's hook answers to one payload: an object to print, which is empty when there is nothing to say. */
export async function answerHook(
  hostName: HookHost,
  input: unknown,
  overrides?: SettingsInput,
): Promise<object> {
  const adapter = adapters[hostName];
  const payload = fields(input);
  const name = text(payload.hook_event_name) ?? '';
  const event = Object.hasOwn(adapter.events, name) ? adapter.events[name]?.(payload) : undefined;
  if (!event) return {};

  const caller = callerIn(payload);
  const warnings: string[] = [];
  const host: Host = {
    name: hostName,
    asksUser: adapter.canAsk,
    warn: (message) => void warnings.push(message),
    isNewFault: (cause) => isFirstTime(`${caller.sessionId} ${cause}`),
  };
  // A payload that names no session is still guarded.
  const steersman = new Steersman(
    { ...(await locateStateQuickly(caller.cwd)), ...overrides },
    caller.sessionId ? {} : { store: null },
  );
  try {
    const session = await openCallersSession(
      steersman,
      caller,
      host,
      event.type === 'started' && event.resumed,
    );
    let reply = await react(session, event);
    if ((session.parent ?? session).recorder.trouble || session.recorder.trouble)
      reply = await withoutJournal(session, event, reply);
    return adapter.answer(
      { ...reply, warning: printable([...new Set(warnings)].join('\n')) },
      event,
      payload,
    );
  } finally {
    await steersman.close().catch(() => {});
  }
}

function callerIn({ session_id, agent_id, cwd }: Payload): Caller {
  return { sessionId: text(session_id) ?? '', agentId: text(agent_id), cwd: text(cwd) || process.cwd() };
}

/**
 * While nothing can be stored, the machines stand still: a claim could never lift their refusal, and each notice
 * would come again on every call. So a call is judged as if it were the session's first, which leaves the guard.
 */
async function withoutJournal(session: Session, event: HookEvent, { objection }: Reply): Promise<Reply> {
  if (!objection) return {};
  const { id, workspace, settings } = session.info;
  if (settings.mode === 'strict') {
    const trouble = session.fault ?? session.parent?.fault ?? '';
    const reason = objection.reason.includes(trouble)
      ? objection.reason
      : `${objection.reason}\n${trouble} Tell the user, and stop.`;
    return { objection: { ...objection, reason } };
  }
  const alone = new Steersman({ stateDir: session.stateDir }, { store: null });
  const fresh = await alone.open({ id, workspace, settings, host: { ...session.host, warn: undefined } });
  return { objection: (await react(fresh, event)).objection };
}

/** Remembers across processes with an empty file. It is not in the state folder, which may be what is at fault. */
function isFirstTime(what: string): boolean {
  try {
    closeSync(openSync(join(tmpdir(), `steersman-shown-${digest(what)}`), 'wx', 0o600));
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EEXIST';
  }
}
