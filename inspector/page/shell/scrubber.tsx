import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Keyboard } from 'lucide-react';
import type { Mark } from '../../recording/signal.ts';
import { useSetting } from '../data/hooks.ts';
import type { ViewProps } from '../view.ts';
import { KEYS } from './use-keys.ts';

/** The whole session as one slider, with its refusals and notices marked. */
export function Scrubber({
  session,
  at,
  seek,
  damage,
  marks,
  following,
}: ViewProps & { marks: Mark[]; following: boolean }) {
  const { archive } = useSetting().transport;
  const head = session.head.seq;
  const place = (seq: number) => `${((Math.min(seq, head) - 1) / Math.max(head - 1, 1)) * 100}%`;
  const steps = [
    { label: 'First event', Icon: ChevronFirst, to: 1 },
    { label: 'Previous event', Icon: ChevronLeft, to: at - 1 },
    { label: 'Next event', Icon: ChevronRight, to: at + 1 },
    { label: 'Last event', Icon: ChevronLast, to: undefined },
  ];
  return (
    <footer className="scrubber">
      <div>
        {steps.map(({ label, Icon, to }) => (
          <button
            key={label}
            type="button"
            className="icon"
            aria-label={label}
            title={label}
            onClick={() => seek(to)}
          >
            <Icon size={16} />
          </button>
        ))}
      </div>
      <div className="track">
        <div className="rail" aria-hidden>
          <div className="played" style={{ width: place(at) }} />
          {damage && <div className="damaged" style={{ left: place(damage.seq) }} />}
          {marks.map(({ seq, kind }) => (
            <i key={seq} className={kind} style={{ left: place(seq) }} />
          ))}
        </div>
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`Event ${at} of ${head}`}
          min={1}
          max={head}
          value={at}
          onChange={({ target }) => seek(target.valueAsNumber)}
        />
      </div>
      <span className="position" style={{ minWidth: `${head.toLocaleString().length * 2 + 3}ch` }}>
        <strong>{at.toLocaleString()}</strong> / {head.toLocaleString()}
      </span>
      {!archive && (
        <button
          type="button"
          className="button follow"
          aria-pressed={following}
          onClick={() => seek(following ? at : undefined)}
        >
          Follow
        </button>
      )}
      <button
        type="button"
        className="icon"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts"
        popoverTarget="keys"
      >
        <Keyboard size={16} />
      </button>
      <dl id="keys" className="popover facts" popover="auto">
        {KEYS.map(([keys = '', effect]) => (
          <div key={keys}>
            <dt>
              {keys.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </footer>
  );
}
