import { Maximize2, Minimize2, Minus, Plus, Scan, ScanText } from 'lucide-react';
import { type KeyboardEvent, useRef, useState } from 'react';
import { stateName } from '../../../machines/state.ts';
import type { Drawing } from '../../chart/drawing.ts';
import type { ActorState } from '../../recording/frame.ts';
import { Diagram } from './diagram.tsx';
import { Minimap } from './minimap.tsx';
import { StateCard } from './state-card.tsx';
import { activeStates } from './states.ts';
import { useViewport } from './use-viewport.ts';

interface Props {
  drawing: Drawing;
  actor: ActorState;
  seq: number;
  enlarged: boolean;
  seek(seq: number): void;
  onEnlarge(enlarged: boolean): void;
}

/** One actor's chart, with pan and zoom, and its latest transition in words. */
export function Canvas({ drawing, actor, seq, enlarged, seek, onEnlarge }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [inspected, setInspected] = useState<string>();
  const active = activeStates(actor.value);
  const leaf = drawing.states.find(({ id, open }) => !open && active.includes(id));
  const viewport = useViewport(scroller, drawing, leaf);
  const { move } = actor;
  const taken = drawing.transitions.find(({ id }) => id === move?.transitions[0]);
  const state = drawing.states.find(({ id }) => id === inspected);

  const tools = [
    { label: 'Zoom out', Icon: Minus, run: () => viewport.zoomBy(0.8) },
    { label: 'Zoom in', Icon: Plus, run: () => viewport.zoomBy(1.25) },
    {
      label: viewport.isWhole ? 'Readable size' : 'Fit the whole chart',
      Icon: viewport.isWhole ? ScanText : Scan,
      run: viewport.toggleWhole,
    },
    {
      label: enlarged ? 'Shrink' : 'Enlarge',
      Icon: enlarged ? Minimize2 : Maximize2,
      run: () => onEnlarge(!enlarged),
    },
  ];

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape') state ? setInspected(undefined) : onEnlarge(false);
  }

  return (
    <section className="canvas" aria-label={`Chart of ${actor.name}`} onKeyDown={onKeyDown}>
      <header>
        <div className="grow">
          <code className="now">{actor.value && stateName(actor.value)}</code>
          {move && taken ? (
            <button
              type="button"
              className="last-move"
              data-fresh={move.seq === seq}
              onClick={() => seek(move.seq)}
            >
              from {taken.source.split('.').at(-1) || 'any state'} {causeOf(taken)}, at event {move.seq}
            </button>
          ) : (
            <span className="last-move">No transition to show.</span>
          )}
        </div>
        {tools.map(({ label, Icon, run }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a button keeps the focus while its label changes.
          <button key={index} type="button" className="icon" aria-label={label} title={label} onClick={run}>
            <Icon size={15} />
          </button>
        ))}
      </header>
      <div ref={scroller} className="scroller" {...viewport.handlers}>
        {viewport.measured && (
          <Diagram
            drawing={drawing}
            active={active}
            inspected={inspected}
            scale={viewport.scale}
            taken={move?.transitions ?? []}
            onInspect={setInspected}
          />
        )}
      </div>
      {viewport.measured && viewport.window && (
        <Minimap drawing={drawing} active={active} window={viewport.window} onPoint={viewport.centreOn} />
      )}
      {state && <StateCard state={state} drawing={drawing} onClose={() => setInspected(undefined)} />}
    </section>
  );
}

const causeOf = ({ event, guard }: Drawing['transitions'][number]) =>
  event === 'always' ? (guard ? `as ${guard}` : 'at once') : `on ${event}`;
