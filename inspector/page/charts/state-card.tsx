import { X } from 'lucide-react';
import type { Drawing, DrawnState } from '../../chart/drawing.ts';

/** All that one state does, also the transitions that stay in it and so have no arrow. */
export function StateCard({
  state,
  drawing,
  onClose,
}: {
  state: DrawnState;
  drawing: Drawing;
  onClose(): void;
}) {
  const transitions = drawing.transitions.filter(({ source }) => source === state.id);
  const own = [
    ['entry', state.entry],
    ['invoke', state.invokes],
  ] as const;
  return (
    <section className="state-card" aria-label="State">
      <header>
        <code className="grow">{state.id || state.name}</code>
        <button type="button" className="icon" aria-label="Close" onClick={onClose}>
          <X size={14} />
        </button>
      </header>
      <ul>
        {own.map(
          ([label, names]) =>
            names.length > 0 && (
              <li key={label}>
                <strong>{label}</strong> {names.join(', ')}
              </li>
            ),
        )}
        {transitions.map(({ id, event, guard, targets, actions }) => (
          <li key={id}>
            <strong>{event}</strong> {guard && <i>[{guard}]</i>}{' '}
            {targets.length > 0 && `→ ${targets.map((target) => target.split('.').at(-1)).join(', ')}`}{' '}
            {actions.length > 0 && <span className="faint">/ {actions.join(', ')}</span>}
          </li>
        ))}
        {transitions.length === 0 && <li className="faint">It has no transitions of its own.</li>}
      </ul>
    </section>
  );
}
