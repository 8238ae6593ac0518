import { setTimeout } from 'node:timers/promises';
import type { SessionRecord } from '../../actors/journal/store.ts';
import { Evidence } from './evidence.ts';
import { REEL_LENGTH } from './frame.ts';
import type { Pace } from './pace.ts';
import { type Bookmark, Player, type PlayerParts } from './player.ts';
import { Signal } from './signal.ts';

/**
 * What only a pass over the whole journal can tell. The pass runs in the background, in short stretches, so a long
 * session can be browsed while it is still being read.
 */
export class History {
  readonly evidence = new Evidence();
  readonly signal = new Signal();
  readonly #player: Player;
  readonly #pace: Pace;
  readonly #bookmarks = new Map<number, Bookmark>();
  #record?: SessionRecord;
  #pass?: Promise<void>;

  constructor(parts: PlayerParts) {
    this.#player = new Player(parts);
    this.#pace = parts.pace;
  }

  /** Reads on to the record's head, and waits at most `patienceMs` for that. */
  async follow(record: SessionRecord, patienceMs: number): Promise<void> {
    this.#record = record;
    this.#pass ??= this.#read().finally(() => {
      this.#pass = undefined;
    });
    const waits = Number.isFinite(patienceMs) ? [setTimeout(patienceMs, undefined, { ref: false })] : [];
    await Promise.race([this.#pass, ...waits]);
  }

  /** How far the pass has come, and whether it will go further. */
  get progress() {
    return { upTo: this.#player.head.seq, reading: this.#pass !== undefined, damage: this.#player.damage };
  }

  /** The bookmark at the start of a reel, if the pass has come that far. */
  bookmarkAt(seq: number): Bookmark | undefined {
    return this.#bookmarks.get(seq);
  }

  stop(): void {
    this.#record = undefined;
  }

  async #read(): Promise<void> {
    const player = this.#player;
    while (this.#record && !player.damage && player.head.seq < this.#record.head.seq) {
      await player.play(this.#record, player.head.seq + REEL_LENGTH, (entry) => {
        if (entry.seq % REEL_LENGTH === 0) this.#bookmarks.set(entry.seq, player.bookmark());
        if (!player.supervisor) return;
        this.evidence.add(entry, player.supervisor);
        this.signal.add(entry, player.supervisor);
      });
      await this.#pace.turn();
    }
  }
}
