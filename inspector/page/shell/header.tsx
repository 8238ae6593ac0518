import { ShipWheel, SunMoon } from 'lucide-react';
import type { MouseEvent } from 'react';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { OBSERVED_HOST } from '../../recording/recording.ts';
import { useSetting } from '../data/hooks.ts';
import { Badge } from '../kit/badge.tsx';
import { dateAndTime, projectOf } from '../kit/format.ts';
import { Decisions } from './decisions.tsx';

export function Header({ session, connected }: { session?: SessionRecord; connected: boolean }) {
  const { transport, router, embedded } = useSetting();
  const { archive } = transport;
  return (
    <header className="top">
      {!embedded && (
        <h1>
          <ShipWheel size={20} aria-hidden /> Steersman
        </h1>
      )}
      <div className="identity grow">
        {session && (
          <>
            <strong title={session.workspace}>{projectOf(session.workspace)}</strong>
            <code className="faint" title={session.id}>
              {session.id}
            </code>
            <Badge title="Host">{session.host}</Badge>
            {session.mode && <Badge title="Mode">{session.mode}</Badge>}
            {session.refusals > 0 && (
              <button
                type="button"
                className="badge"
                data-tone="bad"
                title="List the refusals"
                onClick={() =>
                  router.go({ panel: 'timeline', show: 'refusals', q: undefined, view: undefined })
                }
              >
                {session.refusals} refused
              </button>
            )}
            {session.parent && !archive && (
              <button
                type="button"
                className="badge"
                data-tone="info"
                title="Open the session that started it"
                onClick={() => router.go({ session: session.parent, at: undefined })}
              >
                subagent
              </button>
            )}
            {session.unverified && (
              <Badge tone="warn" title="The last turn with edits ended unverified">
                unverified
              </Badge>
            )}
          </>
        )}
      </div>
      {archive ? (
        <span className="faint">Read-only export · last event {dateAndTime(archive.record.updatedAt)}</span>
      ) : (
        <span className="connection" role="status" data-tone={connected ? 'good' : 'warn'}>
          <span className="dot" /> {connected ? 'Live' : 'Reconnecting'}
        </span>
      )}
      {session && !archive && session.host !== OBSERVED_HOST && <Decisions session={session} />}
      {!embedded && (
        <button
          type="button"
          className="icon"
          aria-label="Switch between light and dark"
          title="Switch between light and dark"
          onClick={switchScheme}
        >
          <SunMoon size={17} />
        </button>
      )}
    </header>
  );
}

function switchScheme({ currentTarget }: MouseEvent): void {
  const style = currentTarget.closest<HTMLElement>('.steersman')?.style;
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  if (style) style.colorScheme = style.colorScheme ? '' : other;
}
