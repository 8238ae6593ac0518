import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { ObjectStore } from '../object-store.ts';

const TYPE_CODES = { tree: 2, blob: 3 };
const BATCH = { bytes: 16 * 1024 * 1024, objects: 8000 };

type ObjectType = keyof typeof TYPE_CODES;

/** The id that git gives to this content. */
export function objectId(type: ObjectType, content: Buffer): string {
  return createHash('sha1').update(`${type} ${content.length}\0`).update(content).digest('hex');
}

/** Hands new objects to git as packs: one process for a batch, and none when nothing is new. */
export class PackWriter {
  readonly #store: ObjectStore;
  readonly #seen = new Set<string>();
  #objects: Buffer[] = [];
  #bytes = 0;

  constructor(store: ObjectStore) {
    this.#store = store;
  }

  async add(type: ObjectType, id: string, content: Buffer): Promise<void> {
    if (this.#seen.has(id)) return;
    this.#seen.add(id);
    // Zlib's default buffers take longer to set up than a small file takes to compress.
    const small = content.length < 4096 ? { memLevel: 4, windowBits: 12, chunkSize: 4096 } : {};
    const deflated = deflateSync(content, { level: 1, ...small });
    this.#objects.push(Buffer.concat([objectHeader(type, content.length), deflated]));
    this.#bytes += content.length;
    if (this.#bytes > BATCH.bytes || this.#objects.length >= BATCH.objects) await this.flush();
  }

  /** Resolves once git holds every object that was added. */
  async flush(): Promise<void> {
    const objects = this.#objects;
    if (objects.length === 0) return;
    this.#objects = [];
    this.#bytes = 0;
    const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0', 'latin1');
    header.writeUInt32BE(objects.length, 8);
    const body = Buffer.concat([header, ...objects]);
    const pack = Buffer.concat([body, createHash('sha1').update(body).digest()]);
    await this.#store.addPack(pack, objects.length);
  }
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
