/** Another's text with each line marked, so that it cannot pass for Steersman's words. */
export const quoted = (text: string) => text.replace(/^/gm, '| ');

/** Steersman's own words in a text, for a place with room for one line. */
export const withoutQuoted = (text: string) => text.replace(/^\| .*\n?/gm, '');
