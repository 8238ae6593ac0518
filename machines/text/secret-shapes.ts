// Whatever follows the start of a pattern is bounded or consumed, so that matching takes linear time.
import { when } from './sieve.ts';

const r = String.raw;
const anyCase = (source: string) => new RegExp(source, 'gi');
const exact = (source: string) => new RegExp(source, 'g');

/** The start of a word, also after a colour code or a line break that JSON has escaped. */
const START = r`(?:\b|(?<=\\[nrt]|\dm|_))`;
/** A quote, as it is or as a shell or JSON escapes it. */
const QUOTE = r`(?:'\\''|\\{0,3}["'\x60])`;
const END_OF_LINE = r`(?=\r?\n|\\[rn]|$)`;
/** A variable or a template says where the secret is kept, and is none itself. */
const NO_REFERENCE = r`(?!\$[{(]|\$[A-Za-z_]+\b|\{\{|\[masked\])`;
/** What lies between the quotes that the second group has opened, unless it is a package's version. */
const QUOTED = r`(?! |[\^~]?\d+\.\d+\.\d)${NO_REFERENCE}(?:(?!\2)(?:\\.|[^\n\\])){1,4096}(?=\2)`;
const WORD = r`(?![-=<>])${NO_REFERENCE}[^\s"'\x60\\&;|)]+`;
/** A word with a letter and a digit, which is no path and no call. */
const generated = (length: number) =>
  r`(?![-=./~])${NO_REFERENCE}(?=[^\s"'\\(]{0,64}\d)(?=[^\s"'\\(]{0,64}[A-Za-z])[^\s"'\x60\\(),;]{${length},}`;
/** The argument after `lead`, in quotes or not. */
const argument = (lead: string, compile = exact) => [
  compile(`(${lead}(${QUOTE}))${QUOTED}`),
  compile(`(${lead})${WORD}`),
];

const PREFIXED = [
  r`sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|gh[pousr]_\w{20,}|(?:github|dckr)_pat_[\w-]{20,}`,
  r`gl(?:pat|rt|dt)-[\w-]{16,}|(?:xox[abeprs]|xapp)-[\w-]{10,}|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,}`,
  r`(?:npm|hf|gsk|r8|ntn|shpat|dop_v1|lin_api|sbp)_[A-Za-z0-9]{30,}|(?:xai|pplx|pypi|tvly)-[\w-]{30,}`,
  r`GOCSPX-[\w-]{20,}|(?:ya29|hvs)\.[\w.-]{20,}|SG\.[\w-]{16,64}\.[\w-]{16,}|AGE-SECRET-KEY-\w{20,}`,
  r`ATATT[\w=-]{30,}|eyJ[\w-]{8,256}\.[\w-]{8,}(?:\.[\w-]*)?`,
].join('|');

/** It starts at the mark that ends a prefix, which most characters fail at once. */
const SIGN_OF_PREFIX =
  /[-_.](?<=(?:[sr]k|whsec|gh[pousr]|pat|gl[rd]t|xox.|xapp|npm|hf|r8|ntn|dop|lin|sbp|xai|pplx|pypi|tvly|GOCSPX|ya29|hvs|SG|AGE|KEY|BLOCK).)|A(?:[KS]IA|Iza|TATT)|eyJ/;

const byShape = when(SIGN_OF_PREFIX, () => [
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,20}-----[\s\S]*?(?:-----END [A-Z ]{0,40}-----|$)/g,
  exact(`()${START}(?:${PREFIXED})`),
]);

const inAddress = when(/:\/\/|:5432:|@tcp\(/, () => [
  /(:\/\/[^\s:@/]{0,128}:)(?!\$[{A-Z])(?:[^\s/"']{1,256}|(?!\d+\/)[^\s@"']{1,256})(?=@)/g,
  /(https?:\/\/)[\w-]{20,256}(?=@)/g,
  /(\/\/(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/|\/\/api\.telegram\.org\/bot)[\w/:-]{16,}/g,
  /([?&](?:key|sig|auth|(?:x-amz-|x-goog-)?signature)=)[\w%.~+/=-]{16,}/gi,
  /(\w:)[^\s:"']{1,128}(?=@tcp\()/g,
  /(:5432:[\w*-]{1,64}:[\w*-]{1,64}:)[^\s"'\\]+/g,
]);

const LABEL = r`(?:secret|token|passw(?:or)?d|passphrase|credentials?|secret_key_base|[_-](?:pass|pwd?|auth)|(?:api|access|private|secret|account|signing|encryption|master|license|subscription)[_ -]?key|key-data)`;
/** Labels that are as often on something harmless, so that the value must look made by a machine. */
const WEAK_LABEL = r`(?:[_-]key|_pat|_salt|"auth|\bpass|\bpwd)`;
const COLOUR = r`(?:(?:\x1b|\\u001b)\[[\d;]{0,12}[mK]){0,4}`;
const IS = r`(?:${QUOTE}\]?)?${COLOUR}[ \t]{0,24}(?:: ?(?:string|str) ?=|:=|=>|[:=])${COLOUR}[ \t]{0,24}${COLOUR}`;
const TYPE = '(?:string|number|boolean|unknown|undefined|required|optional|missing|invalid|password)';

const inHeader = when(/authorization|bearer |cookie:/i, () => [
  anyCase(r`(${START}authorization${IS}(?:${QUOTE})?(?:\w{3,10} )?(?!\w{3,10} )|\bbearer )[\w.~+/=:-]{8,}`),
  anyCase(r`(${START}cookie: ?)[\w.-]{1,64}=[^\n"'\\]{8,}`),
]);

const BEFORE_SIGN =
  /(?:secret|token|pass(?:\w{2,6})?|key(?:_base|-data)?|credentials?|auth|pwd?|_pat|_salt)(?:[\\"'`\]]|(?:\\u001b|.)\[[\d;]{0,12}[mK]){0,9}[ \t]{0,24}[:=]/i;

const assigned = when(BEFORE_SIGN, () => [
  anyCase(`(${LABEL}${IS}(${QUOTE}))${QUOTED}`),
  anyCase(r`( (["'])[\w=-]{0,40}${LABEL}=)${QUOTED}`),
  exact(
    r`((?:SECRET|TOKEN|PASSWORD|_PASS|_PWD|API_KEY)=)${NO_REFERENCE}[^\s"'\\=][^\s"'\\]{0,256}${END_OF_LINE}`,
  ),
  anyCase(`((?:${LABEL}|;pwd)${COLOUR}=)${WORD}`),
  anyCase(`(${LABEL}${IS}(?:${QUOTE})?)${generated(6)}`),
  anyCase(`(${WEAK_LABEL}${IS}(?:${QUOTE})?)${generated(12)}`),
  anyCase(
    r`((?:password|passphrase|_secret|_token|api_?key): )(?!${TYPE}\b)${NO_REFERENCE}[^\s"'\\(),;.<[{]{6,256}${END_OF_LINE}`,
  ),
]);

const BEFORE_GAP = new RegExp(r`(?:${LABEL}|pass|_key)[\s(>,\\"']|key is |identified `, 'i');

const introduced = when(BEFORE_GAP, () => [
  anyCase(
    r`((?:password[ (]|identified (?:with \w{1,40} )?by |(?:password|token|key|secret) is |_(?:password|token|key|secret)${QUOTE}, ?)(${QUOTE}))${QUOTED}`,
  ),
  anyCase(r`((?:${LABEL}|requirepass)(?: is:?| to)? )${generated(7)}`),
  anyCase(r`(${LABEL}>)${NO_REFERENCE}[^\s<]{1,256}(?=</)`),
  anyCase(
    r`(${LABEL}(?:${QUOTE})?,?(?:[\s\d:\u2192]|\\[nt]){1,60}(?:${QUOTE})?value${IS}(?:${QUOTE})?)${WORD}`,
  ),
  ...argument(r`(?:--[a-z-]{0,20}(?:${LABEL}|pass)| -(?:store|key)pass) `, anyCase),
]);

/** The rest of one simple command, which may go on over several lines. */
const THEN = r`\b(?:\\\n|[^\n|;]){0,300}?`;
const PASSWORD_OPTION = [
  r`(?:curl|wget)${THEN} (?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:]{1,64}:`,
  r`(?:mysql\w{0,8}|mariadb|7z)${THEN} ["']?-p`,
  r`sshpass -p ?|(?:login|mongo\w{0,8})${THEN} -p (?![\d:.]{1,30}\s)`,
  r`redis-cli${THEN} -a |(?:sqlcmd|zip|unzip)${THEN} -P |ldap\w{1,8}${THEN} -w `,
  r`openssl${THEN} (?:pass:|-k )|secret set${THEN} (?:-b|--body) |htpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,64} `,
].join('|');
const READS_PASSWORD = r`(?:sudo -S|(?:sudo )?chpasswd|[^\n|;]{0,200}(?:--password-stdin|--with-token|secret set))`;

const PROGRAM =
  /curl|wget|mysql|mariadb|7z |sshpass|login|mongo|redis-cli|sqlcmd|zip |ldap|openssl|secret set|[th]passwd|sudo -S|-stdin|with-token/;

const byProgram = when(PROGRAM, () => [
  exact(r`(\bmysql\w{0,8}${THEN} (')-p)${QUOTED}`),
  ...argument(`${START}(?:${PASSWORD_OPTION})`),
  exact(
    r`(\b(?:echo|printf) (?:-n )?["']?)(?!["'])${NO_REFERENCE}[^\n|]{1,256}?(?=["']? ?\| ?${READS_PASSWORD})`,
  ),
]);

/** Ordinary text meets four hints, and no pattern. */
export const SIEVES = [
  byShape,
  inAddress,
  when(/ ["']?-|\|/, () => [byProgram]),
  when(/secret|token|pass|key|credential|auth|pwd|_(?:pw|pat|salt)|bearer|cookie|identified/i, () => [
    inHeader,
    assigned,
    introduced,
  ]),
];
