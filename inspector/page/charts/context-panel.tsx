import diff, { type Difference } from 'microdiff';
import { useMemo } from 'react';
import { excerpt } from '../../../machines/text/clip.ts';
import type { ActorState } from '../../recording/frame.ts';
import { JsonTree } from '../kit/json-tree.tsx';

const MAX_CHANGES = 12;

/** What the event changed in an actor's context, above the context itself. */
export function ContextPanel({ actor, before }: { actor: ActorState; before?: ActorState }) {
  const changes = useMemo(() => (before ? diff([before.context], [actor.context]) : []), [actor, before]);
  return (
    <div className="context">
      <section aria-label="Changes">
        <h3>Changed by this event</h3>
        {changes.length === 0 && (
          <p className="faint">{before ? 'Nothing in this context.' : 'The actor started.'}</p>
        )}
        <ul className="changes">
          {changes.slice(0, MAX_CHANGES).map((change) => (
            <Change key={change.path.join('.')} change={change} />
          ))}
          {changes.length > MAX_CHANGES && <li className="faint">and {changes.length - MAX_CHANGES} more</li>}
        </ul>
      </section>
      <section aria-label="Context">
        <h3>Context</h3>
        <JsonTree value={actor.context} marked={new Set(changes.map(({ path }) => String(path[1])))} />
      </section>
    </div>
  );
}

function Change({ change }: { change: Difference }) {
  return (
    <li>
      <span className="key">{change.path.slice(1).join('.') || 'context'}</span>{' '}
      {change.type !== 'CREATE' && <del>{brief(change.oldValue)}</del>}
      {{ CREATE: '+ ', CHANGE: ' → ', REMOVE: ' removed' }[change.type]}
      {change.type !== 'REMOVE' && <ins>{brief(change.value)}</ins>}
    </li>
  );
}

const brief = (value: unknown) => excerpt(JSON.stringify(value) ?? 'undefined', 56);
