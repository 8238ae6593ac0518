import { findSession } from '../../actors/journal/find-session.ts';
import type { SessionRecord } from '../../actors/journal/store.ts';
import { REEL_LENGTH, type Span } from './frame.ts';
import { History } from './history.ts';
import { Player, type PlayerParts } from './player.ts';
import type { Recordings } from './recording.ts';

const KEPT_HISTORIES = 4;
/** A session up to this long is read whole before its first frame is shown. */
const SHORT_SESSION = 2000;

const isLong = ({ head }: SessionRecord) => head.seq > SHORT_SESSION;

/** The sessions of a store, replayed on demand. */
export class Journals implements Recordings {
  readonly #parts: PlayerParts;
  readonly #histories = new Map<string, History>();
  /** Where the latest reel ended, so that the next in order needs no snapshot. */
  #parked?: { id: string; player: Player };

  constructor(parts: PlayerParts) {
    this.#parts = parts;
  }

  list(limit: number) {
    return this.#parts.store.sessions({ limit });
  }

  find(id: string) {
    return this.#parts.store.session(id);
  }

  async entries(id: string, { after, to }: Span) {
    const entries = await this.#parts.store.entries(id, after, to - after);
    return entries.filter(({ seq }) => seq <= to).map(({ seq, body }) => ({ seq, body }));
  }

  async reel(id: string, { after, to }: Span) {
    const record = await findSession(this.#parts.store, id);
    const player = await this.#playerAt(record, after);
    const first = player.head.seq;
    const frames = [player.frame()];
    if (!player.damage) await player.play(record, to, () => frames.push(player.frame()));
    this.#parked = { id, player };
    // A page that only follows a busy session must not keep its history from being read.
    if (isLong(record) && to < record.head.seq - REEL_LENGTH) this.#parts.pace.hold();
    return { first, frames };
  }

  /** A session's history, as far as it can be read within `patienceMs`. The reading goes on afterwards. */
  async history(record: SessionRecord, patienceMs: number): Promise<History> {
    const history = this.#histories.get(record.id) ?? new History(this.#parts);
    this.#histories.delete(record.id);
    this.#histories.set(record.id, history);
    for (const id of [...this.#histories.keys()].slice(0, -KEPT_HISTORIES)) this.forget(id);
    await history.follow(record, patienceMs);
    return history;
  }

  /** Drops what was read of a session, or of all of them. */
  forget(id?: string): void {
    for (const key of id === undefined ? [...this.#histories.keys()] : [id]) {
      this.#histories.get(key)?.stop();
      this.#histories.delete(key);
    }
    this.#parked = undefined;
  }

  async #playerAt(record: SessionRecord, seq: number): Promise<Player> {
    const parked = this.#parked;
    this.#parked = undefined;
    if (parked?.id === record.id && parked.player.head.seq === seq && !parked.player.damage)
      return parked.player;

    const { store, charts } = this.#parts;
    // Snapshots are keyed by the charts' version, so a session from before an upgrade has none.
    const snapshot = await store.snapshot(record.id, charts.version, seq);
    const needsPass = !isLong(record) || seq - (snapshot?.seq ?? 0) > SHORT_SESSION;
    const known = this.#histories.get(record.id)?.bookmarkAt(seq);
    const bookmark =
      known ?? (needsPass ? (await this.history(record, Infinity)).bookmarkAt(seq) : undefined);

    const player = new Player(this.#parts);
    await (bookmark ? player.resume(record, bookmark) : player.jump(record, seq));
    return player;
  }
}
