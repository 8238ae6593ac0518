import type { ComponentType } from 'react';
import type { Damage } from '../../actors/journal/read.ts';
import type { SessionRecord } from '../../actors/journal/store.ts';
import type { Moment } from './data/positions.ts';

/** What every view is given: the open session, and the position in it. */
export interface ViewProps {
  session: SessionRecord;
  /** The position on the timeline, from 1 to `session.head.seq`. */
  at: number;
  /** Every actor's state and context there. */
  moment: Moment;
  damage?: Damage;
  /** Goes to a position. With none, the page follows the session's end again. */
  seek(seq?: number): void;
}

/** A tab of the page's main area. */
export interface View {
  id: string;
  title: string;
  Component: ComponentType<ViewProps>;
  /** Offer it only while the session has an actor of this name. */
  actor?: string;
  /** It is about all sessions: it gets the whole width, and an exported page leaves it out. */
  acrossSessions?: boolean;
}

/** The context of the actor with a name, if there is one at this moment. */
export const contextOf = <Context>({ frame }: Moment, name: string) =>
  frame.find((actor) => actor.name === name)?.context as Context | undefined;
