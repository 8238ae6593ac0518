import { hash, randomBytes } from 'node:crypto';

/**
 * Who may change things. A browser writes the link that it opens to its history, on a disk that the agent can read,
 * so a page trades the link's token at once for one of its own, and the link's is then worth nothing.
 */
export class Tokens {
  /** The token of the link that has not been opened yet. */
  link = newToken();
  /** Kept as hashes, so that the time of a look-up tells nothing about a token. */
  readonly #valid = new Set([fingerprint(this.link)]);
  readonly #onNewLink: () => void;

  constructor(onNewLink: () => void) {
    this.#onNewLink = onNewLink;
  }

  admits(token: string): boolean {
    return this.#valid.has(fingerprint(token));
  }

  /** Gives a page its token for the link's, once. */
  trade(token: string): string | undefined {
    if (fingerprint(token) !== fingerprint(this.link)) return undefined;
    const pageToken = newToken();
    this.link = newToken();
    this.#valid.add(fingerprint(pageToken)).add(fingerprint(this.link)).delete(fingerprint(token));
    this.#onNewLink();
    return pageToken;
  }
}

const newToken = () => randomBytes(24).toString('base64url');
const fingerprint = (token: string) => hash('sha256', token);
