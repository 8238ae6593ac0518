import { Lock } from 'lucide-react';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { useAction } from '../data/hooks.ts';
import { takeToken } from '../data/token.ts';
import { ActionButton } from '../kit/action-button.tsx';

/** The human's decisions. They act on the session as it is now, wherever the timeline stands. */
export function Decisions({ session: { id, state } }: { session: SessionRecord }) {
  const { locked } = useAction('decide');
  const armed = state !== 'off';
  const paused = state === 'awaitingHuman' || state === 'latched';
  return (
    <fieldset className="decisions" aria-label="Decisions">
      {locked && <Unlock />}
      <ActionButton action="decide" input={{ session: id, decision: 'arm' }} disabled={armed}>
        Arm
      </ActionButton>
      <ActionButton
        action="decide"
        input={{ session: id, decision: 'resume' }}
        disabled={!paused}
        primary={paused}
      >
        Resume
      </ActionButton>
      <ActionButton action="decide" input={{ session: id, decision: 'disarm' }} disabled={!armed}>
        Disarm
      </ActionButton>
    </fieldset>
  );
}

function Unlock() {
  return (
    <>
      <button type="button" className="button" popoverTarget="unlock">
        <Lock size={13} aria-hidden /> Unlock
      </button>
      <div id="unlock" className="popover" popover="auto">
        <p>
          Changes need the latest link that <code>steersman inspect</code> printed. A link unlocks one page,
          until that is reloaded.
        </p>
        <label className="field">
          <input
            aria-label="Link"
            placeholder="Paste the link here"
            autoComplete="off"
            onChange={({ target }) => takeToken(target.value)}
          />
        </label>
      </div>
    </>
  );
}
