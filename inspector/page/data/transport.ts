import { type Archive, answerKey } from '../../archive.ts';

/** How the page reaches its endpoints. Nothing else in it knows whether it is served, exported or a tab of dsh. */
export interface Transport {
  call(name: string, input: unknown): Promise<unknown>;
  /** Set on an exported page, which shows this one session and changes nothing. */
  archive?: Archive;
  /** Whether actions need the token. */
  guarded?: boolean;
}

/** The server could not be reached, as opposed to its answering with an error. */
export class Offline extends Error {
  constructor() {
    super('The inspector’s server cannot be reached.');
  }
}

export function httpTransport(token: () => string | undefined): Transport {
  return {
    guarded: true,
    async call(name, input) {
      const headers = { 'Content-Type': 'application/json', Authorization: `Bearer ${token() ?? ''}` };
      const answer = await fetch(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(input) })
        .then((response) => response.json())
        .catch(() => Promise.reject(new Offline()));
      return unwrap(answer);
    },
  };
}

export function archiveTransport(archive: Archive): Transport {
  return {
    archive,
    async call(name, input) {
      const packed = archive.answers[answerKey(name, input)];
      if (packed === undefined)
        throw new Error('This exported page does not hold that. Run `steersman inspect` to see it.');
      const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
      const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
      return unwrap(await new Response(stream).json());
    },
  };
}

export function unwrap({ value, error }: { value?: unknown; error?: string }): unknown {
  if (error !== undefined) throw new Error(error);
  return value;
}
