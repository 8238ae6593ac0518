import diff from 'microdiff';
import type { ActorState } from '../../recording/frame.ts';
import type { Moment } from '../data/positions.ts';
import { leafNames } from './states.ts';

interface Props {
  moment: Moment;
  selected: ActorState;
  onSelect(path: string): void;
}

/** Who spawned whom, each with its state. A dot marks those that the event changed. */
export function ActorTree({ moment, ...choice }: Props) {
  return (
    <nav className="actors" aria-label="Actors">
      <h3>Actors</h3>
      <Branch actors={moment.frame} moment={moment} {...choice} />
    </nav>
  );
}

function Branch({ actors, ...props }: Props & { actors: ActorState[] }) {
  const depth = Math.min(...actors.map((actor) => actor.depth));
  const { moment, selected, onSelect } = props;
  return (
    <ul>
      {actors
        .filter((actor) => actor.depth === depth)
        .map((actor) => {
          const below = actors.filter(({ path }) => path.startsWith(`${actor.path}/`));
          const state = actor.status === 'active' ? leafNames(actor.value).join(', ') : actor.status;
          return (
            <li key={actor.path}>
              <button
                type="button"
                aria-current={actor === selected}
                title={state}
                onClick={() => onSelect(actor.path)}
              >
                <strong>{actor.name}</strong>
                {hasChanged(actor, moment) && (
                  <span className="dot" data-tone="warn" title="This event changed it" />
                )}{' '}
                <code data-status={actor.status}>{state}</code>
              </button>
              {below.length > 0 && <Branch actors={below} {...props} />}
            </li>
          );
        })}
    </ul>
  );
}

function hasChanged(actor: ActorState, { before }: Moment): boolean {
  const earlier = before.find(({ path }) => path === actor.path);
  return earlier !== actor && (!earlier || diff(earlier, actor).length > 0);
}
