import { useState } from 'react';
import type { Verdict } from '../../../machines/verdict.ts';
import type { ActorState, Frame } from '../../recording/frame.ts';
import { ActorTree } from '../charts/actor-tree.tsx';
import { Canvas } from '../charts/canvas.tsx';
import { ContextPanel } from '../charts/context-panel.tsx';
import { useAsk, useRoute } from '../data/hooks.ts';
import { useRow } from '../data/positions.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import type { View, ViewProps } from '../view.ts';

export const charts: View = { id: 'charts', title: 'Charts', Component: Charts };

function Charts({ session, at, moment, seek }: ViewProps) {
  const [route, go] = useRoute();
  const [enlarged, setEnlarged] = useState(false);
  const row = useRow(session, at);
  const refuser =
    row?.category === 'refusals' ? (row.event?.verdict as Verdict | undefined)?.machine : undefined;
  const actor = chosenActor(moment.frame, route.actor, refuser);
  const drawing = useAsk(
    'chart',
    { key: actor?.chart ?? '' },
    { live: false, enabled: Boolean(actor?.chart) },
  );
  if (!actor)
    return <Empty title="No machine can be shown">Not even the first entry of this journal is sound.</Empty>;

  return (
    <div className="charts" data-enlarged={enlarged}>
      {actor.chart ? (
        <Loaded query={drawing}>
          {(drawn) => (
            <Canvas
              key={actor.chart}
              drawing={drawn}
              actor={actor}
              seek={seek}
              enlarged={enlarged}
              seq={moment.seq}
              onEnlarge={setEnlarged}
            />
          )}
        </Loaded>
      ) : (
        <Empty title={`${actor.name} has no chart`}>It is an actor, but not a state machine.</Empty>
      )}
      <div className="beside">
        <ActorTree moment={moment} selected={actor} onSelect={(path) => go({ actor: path })} />
        <ContextPanel
          key={actor.path}
          actor={actor}
          before={moment.before.find(({ path }) => path === actor.path)}
        />
      </div>
    </div>
  );
}

/** The actor that the person picked, else the one that refused the event at hand, else the falsification loop. */
function chosenActor(frame: Frame, picked?: string, refuser?: string): ActorState | undefined {
  const named = (wanted?: string) => frame.find(({ name, path }) => path === wanted || name === wanted);
  return named(picked) ?? named(refuser) ?? named('falsification') ?? frame[0];
}
