import { Search } from 'lucide-react';
import { type KeyboardEvent, useRef } from 'react';
import { useRoute } from '../data/hooks.ts';
import { useRow } from '../data/positions.ts';
import { Empty, Failure } from '../kit/states.tsx';
import type { ViewProps } from '../view.ts';
import { FILTERS, useMatches } from './use-matches.ts';
import { ROW_HEIGHT, useWindow } from './use-window.ts';

/** The session's events, of which only those in sight are loaded and drawn. */
export function Timeline(props: ViewProps) {
  const { session, at, seek } = props;
  const [route, go] = useRoute();
  const { matches, searching, error } = useMatches(session, route.show, route.q);
  const count = matches?.length ?? session.head.seq;
  const seqAt = (index: number) => matches?.[index] ?? index + 1;
  const current = matches ? matches.findLastIndex((seq) => seq <= at) : at - 1;

  const scroller = useRef<HTMLDivElement>(null);
  const { indexes, onScroll } = useWindow(scroller, count, Math.max(current, 0));

  function stepThroughRows(event: KeyboardEvent) {
    const up = seqAt(current) === at ? current - 1 : current;
    const index = { ArrowDown: current + 1, Enter: current + 1, ArrowUp: up }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    if (index >= 0 && index < count) seek(seqAt(index));
  }

  return (
    <>
      <search className="toolbar">
        <label className="field grow">
          <Search size={14} aria-hidden />
          <input
            type="search"
            aria-label="Search events"
            placeholder="Search events"
            value={route.q ?? ''}
            onChange={({ target }) => go({ q: target.value })}
            onKeyDown={stepThroughRows}
          />
          {matches && <output className="faint">{searching ? '…' : count.toLocaleString()}</output>}
        </label>
        <select
          aria-label="Filter events"
          value={route.show ?? ''}
          onChange={({ target }) => go({ show: target.value })}
        >
          <option value="">All events</option>
          {Object.entries(FILTERS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </search>
      {error && <Failure error={error} />}
      {count === 0 &&
        !error &&
        (searching ? (
          <Empty title="Searching…" />
        ) : (
          <Empty title="No event matches">Try fewer words, or another filter.</Empty>
        ))}
      <div
        ref={scroller}
        className="timeline"
        role="listbox"
        aria-label="Events"
        aria-activedescendant={`event-${at}`}
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={stepThroughRows}
      >
        <div style={{ height: count * ROW_HEIGHT }}>
          {indexes.map((index) => (
            <TimelineRow key={seqAt(index)} {...props} seq={seqAt(index)} top={index * ROW_HEIGHT} />
          ))}
        </div>
      </div>
    </>
  );
}

function TimelineRow({ session, at, seek, damage, seq, top }: ViewProps & { seq: number; top: number }) {
  const row = useRow(session, seq);
  const isDamage = damage?.seq === seq;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the list has the focus and takes the keys.
    <div
      id={`event-${seq}`}
      role="option"
      tabIndex={-1}
      aria-selected={seq === at}
      className="row"
      data-tone={isDamage ? 'bad' : row?.tone}
      data-unverified={damage && seq >= damage.seq}
      style={{ top, height: ROW_HEIGHT }}
      onClick={({ currentTarget }) => {
        currentTarget.closest<HTMLElement>('.timeline')?.focus({ preventScroll: true });
        seek(seq);
      }}
    >
      <span className="seq" style={{ width: `${String(session.head.seq).length}ch` }}>
        {seq}
      </span>
      <span className="dot" />
      <strong>{isDamage && row?.event ? `Damaged: ${row.title}` : row?.title}</strong>
      <span className="text">{row?.text}</span>
    </div>
  );
}
