/** Of two kinds whose words a cause has equally often, the earlier wins. */
const WORDS = {
  test: /\b(fixtures?|mock\w*|stubs?|snapshots?|assertions?|test (is|expects|data|itself))\b/g,
  dependency:
    /\b(dependenc\w+|packages?|librar\w+|versions?|install\w*|import(s|ed)?|lock ?file|upgrade\w*)\b/g,
  configuration: /\b((mis)?config\w*|settings?|env|environment|flags?|permissions?|locale|time ?zone)\b/g,
  timing: /\b(race|await\w*|async\w*|timeouts?|timing|deadlocks?|concurren\w+|threads?|promises?|flaky)\b/g,
  state: /\b(cach\w+|stale|state|mutat\w+|leak\w*|globals?|reset|(un)?initiali[sz]\w+)\b/g,
  types: /\b(types?|typeerror|null|undefined|nil|nan|cast\w*|coerc\w+|signatures?)\b/g,
  data: /\b(pars\w+|encod\w+|decod\w+|format\w*|seriali[sz]\w+|json|csv|schema|regex\w*|escap\w+|unicode)\b/g,
  logic:
    /\b(off.by.one|condition\w*|loops?|index|bound\w*|round\w*|compar\w+|operators?|sort\w*|calculat\w+|comput\w+|sum)\b/g,
};

export type ClaimKind = keyof typeof WORDS | 'other';

/**
 * What a root cause is about, going by its English words. The model has no say in it.
 *
 * @example
 * kindOfClaim('The cache is never reset'); // 'state'
 */
export function kindOfClaim(rootCause: string): ClaimKind {
  const text = rootCause.toLowerCase();
  let best: [ClaimKind, number] = ['other', 0];
  for (const [kind, words] of Object.entries(WORDS)) {
    const count = text.match(words)?.length ?? 0;
    if (count > best[1]) best = [kind as ClaimKind, count];
  }
  return best[0];
}
