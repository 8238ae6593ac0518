import { clip } from './clip.ts';
import { maskSecrets } from './secrets.ts';

/** Longer than any secret, a private key included. */
const MARGIN = 8000;

/** Clips outside text for the journal. Masking comes first, or the cut could split a secret and hide its label. */
export function capture(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const reach = limit + MARGIN;
  if (text.length <= 2 * reach) return clip(maskSecrets(text), limit);
  const head = maskSecrets(text.slice(0, reach));
  const tail = maskSecrets(text.slice(-reach));
  return clip(head + tail, limit, text.length - 2 * reach);
}
