import { useRef } from 'react';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { OBSERVED_HOST } from '../../recording/recording.ts';
import { useRoute, useSetting } from '../data/hooks.ts';
import { useSoundMoment } from '../data/use-sound-moment.ts';
import { EvidencePanel } from '../evidence/evidence-panel.tsx';
import { Boundary } from '../kit/boundary.tsx';
import { Failure, Loading } from '../kit/states.tsx';
import { Tabs } from '../kit/tabs.tsx';
import { EventDetail } from '../timeline/event-detail.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import type { ViewProps } from '../view.ts';
import { views } from '../views.ts';
import { Scrubber } from './scrubber.tsx';
import { useKeys } from './use-keys.ts';

const TIMELINE = { id: 'timeline', title: 'Timeline', Component: Timeline };
const EVIDENCE = { id: 'evidence', title: 'Evidence', Component: EvidencePanel };

/** One session: its timeline or evidence beside the chosen view, above the scrubber. */
export function Workbench({ session }: { session: SessionRecord }) {
  const { archive } = useSetting().transport;
  const [route, go] = useRoute();
  const head = session.head.seq;
  const within = (seq: number) => Math.min(Math.max(Math.round(seq), 1), head);
  const at = Number.isFinite(Number(route.at)) ? within(Number(route.at)) : head;
  const seek = (seq?: number) => go({ at: seq === undefined ? undefined : String(within(seq)) });

  const isJournal = session.host !== OBSERVED_HOST;
  const { moment, damage, marks, error } = useSoundMoment(session, at, isJournal);
  const element = useRef<HTMLDivElement>(null);
  useKeys(element, { at, seek, marks });
  if (!moment) return error ? <Failure error={error} /> : <Loading />;

  const props: ViewProps = { session, at, moment, damage, seek };
  const panels = isJournal ? [TIMELINE, EVIDENCE] : [TIMELINE];
  const panel = panels.find(({ id }) => id === route.panel) ?? (archive ? EVIDENCE : TIMELINE);
  const offered = views.filter(({ id, actor, acrossSessions }) => {
    if (!isJournal) return id === 'charts' || id === 'sessions';
    return !(archive && acrossSessions) && (!actor || moment.frame.some(({ name }) => name === actor));
  });
  const view = offered.find(({ id }) => id === route.view) ?? offered[0];

  return (
    <div ref={element} className="workbench" data-seq={moment.seq} tabIndex={-1}>
      {damage && (
        <p className="banner" role="alert" data-tone="bad">
          The journal is damaged at entry {damage.seq}: {damage.problem}. The machines are shown up to entry{' '}
          {damage.seq - 1}; later events are listed as stored, unverified.
          <button
            type="button"
            className="button"
            onClick={() => go({ at: String(damage.seq), panel: 'timeline' })}
          >
            Go to the damage
          </button>
        </p>
      )}
      {!view?.acrossSessions && (
        <aside>
          <Tabs label="Side panel" tabs={panels} selected={panel.id} onSelect={(id) => go({ panel: id })} />
          <div className="panel" role="tabpanel" aria-label={panel.title}>
            <Boundary key={panel.id}>
              <panel.Component {...props} />
            </Boundary>
          </div>
          {(panel === TIMELINE || route.at) && <EventDetail {...props} />}
        </aside>
      )}
      <main>
        <Tabs
          label="Views"
          tabs={offered}
          selected={view?.id}
          apartFrom={offered.find(({ acrossSessions }) => acrossSessions)?.id}
          onSelect={(id) => go({ view: id })}
        />
        <div className="panel" role="tabpanel" aria-label={view?.title}>
          <Boundary key={view?.id}>
            {error ? <Failure error={error} /> : view && <view.Component {...props} />}
          </Boundary>
        </div>
      </main>
      {!view?.acrossSessions && <Scrubber {...props} marks={marks} following={!route.at} />}
    </div>
  );
}
