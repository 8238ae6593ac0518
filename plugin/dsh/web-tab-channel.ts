export const CHANNEL = '/steersman';

/** The host's envelope. An endpoint's own error travels inside it, since the host allows only its own error codes. */
export type ChannelAnswer =
  { ok: true; value: { value?: unknown; error?: string } } | { ok: false; error: { message: string } };
