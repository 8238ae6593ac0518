const FILLER = new Set(
  `a an the this that these those it its is are was were be been being am do does did has have had of in on at to for
  from by with as and or so because since due which what when there here i we think believe maybe perhaps probably
  likely actually really simply just still also indeed fact get gets cause causes caused root problem issue bug reason
  function method code somehow might may could would must will can seems appears s`.split(/\s+/),
);

/** Words that say the same in a diagnosis. The first of each row stands for the rest. */
const SYNONYMS = new Map(
  [
    'not no never cannot without t',
    'wrong wrongly incorrect incorrectly bad faulty broken improper improperly erroneous mistaken',
    'stale outdated obsolete old',
    'missing absent lacks lacking',
    'skip skips skipped omits omitted ignores ignored misses missed drops dropped discards',
    'instead rather than',
    'compute computes computed calculates calculated calculation computation',
    'return returns returned gives yields produces',
  ].flatMap((row) => row.split(' ').map((word, _, [first = word]) => [word, first] as const)),
);

/** Words of which one is enough to set two causes apart. */
const DECISIVE =
  /^(\d.*|not|first|last|upper|lower|before|after|up|down|min|max|start|end|left|right|read|writ|tru|fals|early|lat|input|output|client|server|inclusiv|exclusiv)$/;

const REWORDED = 0.8;
const PADDED = 0.7;

/**
 * Whether two causes say the same in other words. It compares words, not meanings, and leans to "no":
 * a model that is refused a new idea is worse off than one that repeats an old one.
 */
export const restates = (first: string, second: string) =>
  saysTheSame(contentWords(first), contentWords(second));

/** The same, for causes whose {@link contentWords} are known. */
export function saysTheSame(a: Set<string>, b: Set<string>): boolean {
  const onlyA = [...a].filter((word) => !b.has(word));
  const onlyB = [...b].filter((word) => !a.has(word));
  if (a.has('not') !== b.has('not')) return false;
  if (onlyA.some((word) => DECISIVE.test(word)) && onlyB.some((word) => DECISIVE.test(word))) return false;
  return overlap(a, b) >= (onlyA.length === 0 || onlyB.length === 0 ? PADDED : REWORDED);
}

/** The share of their content words that two texts have in common, from 0 to 1. */
export const similarity = (first: string, second: string) =>
  overlap(contentWords(first), contentWords(second));

function overlap(a: Set<string>, b: Set<string>): number {
  if (a.size + b.size === 0) return 1;
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size);
}

/** A text's stemmed words, without those that say nothing about a cause. */
export function contentWords(text: string): Set<string> {
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\b(\w+)n['’]t\b/g, 'not'),
  );
  const words = [...segments]
    .filter(({ isWordLike }) => isWordLike)
    .map(({ segment }) => segment.replace(/['’]s$/, ''));
  // A lone letter after the first word is a name, as in "cause A", and not the article.
  const isContent = (word: string, index: number) =>
    !FILLER.has(word) || (word === 'a' && index === words.length - 1);
  return new Set(words.filter(isContent).map((word) => stem(SYNONYMS.get(word) ?? word)));
}

const stem = (word: string) => (word.length > 3 ? word.replace(/(?:ing|ed|es|e|(?<!s)s)$/, '') : word);
