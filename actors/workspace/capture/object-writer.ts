import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { ObjectStore, ObjectType } from '../object-store.ts';

const TYPE_CODES = { tree: 2, blob: 3 };
const BATCH = { bytes: 16 * 1024 * 1024, objects: 4000 };
/** Fewer objects than this are stored loose, as git does with a fetch. */
const PACK_FROM = 100;

interface NewObject {
  type: ObjectType;
  id: string;
  content: Buffer;
}

/** Stores a capture's new objects: a few of them loose, many of them as packs that git indexes. */
export class ObjectWriter {
  readonly #store: ObjectStore;
  readonly #seen = new Set<string>();
  #batch: NewObject[] = [];
  #bytes = 0;
  #indexing: Promise<unknown> = Promise.resolve();

  constructor(store: ObjectStore) {
    this.#store = store;
  }

  /** Whether there are enough new objects for a pack. */
  get hasMany(): boolean {
    return this.#seen.size >= PACK_FROM;
  }

  async add(type: ObjectType, id: string, content: Buffer): Promise<void> {
    if (this.#seen.has(id)) return;
    this.#seen.add(id);
    this.#batch.push({ type, id, content });
    this.#bytes += content.length;
    if (this.#bytes > BATCH.bytes || this.#batch.length >= BATCH.objects) await this.#send();
  }

  /** Resolves once the store holds every object that was added. */
  async flush(): Promise<void> {
    await this.#send();
    await this.#indexing;
  }

  async #send(): Promise<void> {
    const batch = this.#batch;
    this.#batch = [];
    this.#bytes = 0;
    if (batch.length < PACK_FROM) {
      for (const { type, id, content } of batch) this.#store.add(type, content, id);
      return;
    }
    const pack = packOf(batch);
    await this.#indexing;
    // Git indexes this pack while the next one is read. A failure surfaces when it is next awaited.
    this.#indexing = this.#store.git(['index-pack', '--stdin'], pack);
    this.#indexing.catch(() => {});
  }
}

function packOf(objects: NewObject[]): Buffer {
  const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0', 'latin1');
  header.writeUInt32BE(objects.length, 8);
  const parts = objects.flatMap(({ type, content }) => [
    objectHeader(type, content.length),
    deflate(content),
  ]);
  const body = Buffer.concat([header, ...parts]);
  return Buffer.concat([body, createHash('sha1').update(body).digest()]);
}

function objectHeader(type: ObjectType, size: number): Buffer {
  const bytes: number[] = [];
  let byte = (TYPE_CODES[type] << 4) | (size & 0x0f);
  for (let rest = size >>> 4; rest > 0; rest >>>= 7) {
    bytes.push(byte | 0x80);
    byte = rest & 0x7f;
  }
  return Buffer.from([...bytes, byte]);
}

/** Packs are not compressed: the agent's first edit waits for them. */
function deflate(content: Buffer): Buffer {
  return deflateSync(content, { level: 0, memLevel: 1, windowBits: 9, chunkSize: content.length + 64 });
}
