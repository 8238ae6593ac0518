const MASK = '[masked]';

const SECRET_NAME =
  '(?:secret|token|passw(?:or)?d|passphrase|(?:api|access|private|secret)[_-]?key|credentials?)';

/** Each pattern's first group, where it has one, is the label that stays. */
const SECRETS = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|$)/g,
  /()\b(?:sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})/g,
  /()\b(?:xox[abeprs]-[\w-]{10,}|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,})/g,
  /()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g,
  /(:\/\/[^\s:@/]{0,128}:)[^\s/]{1,256}(?=@)/g,
  /(\bauthorization\\?["']?\s?[:=]\s?\\?["']?(?:basic|token) |\bbearer )[\w.~+/=-]{8,}/gi,
  new RegExp(`(${SECRET_NAME}\\\\?["']? ?[:=] ?\\\\?["'])[^"'\\\\\\n$]+`, 'gi'),
  new RegExp(`(${SECRET_NAME}=)[^\\s"'\\\\&;|)$=]+`, 'gi'),
  new RegExp(`(${SECRET_NAME}(?:: | = ))(?=[^\\s"'\\\\]{0,64}\\d)[^\\s"'\\\\(),;$]{6,}`, 'gi'),
  new RegExp(`(--[a-z-]{0,20}${SECRET_NAME} \\\\?["']?)[^\\s"'\\\\$-][^\\s"'\\\\]*`, 'gi'),
  /(\bcurl\b[^\n|;]{0,200} (?:-u|--user) \\?["']?[^\s:]{1,64}:|\bmysql\w*\b[^\n|;]{0,200} -p|\bsshpass -p ?)["']?[^\s"'\\]+/g,
];

/** One cheap pass that most texts fail, so that they meet none of the patterns above. */
const HINT =
  /secret|token|passw|passph|key|credential|bearer|authoriz|:\/\/|[sr]k[-_]|gh[pousr]_|_pat_|glpat|xox|a[ks]ia|aiza|npm_|hf_|eyj|curl|mysql|sshpass/i;

/**
 * Replaces keys, tokens and passwords by `[masked]`, going by their shape or their label.
 *
 * @example
 * maskSecrets('API_KEY=abc123 npm test'); // 'API_KEY=[masked] npm test'
 */
export function maskSecrets(text: string): string {
  if (!HINT.test(text)) return text;
  return SECRETS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
}
