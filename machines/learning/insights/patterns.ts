import { saysTheSame, similarity } from '../../falsification/similarity.ts';
import type { SessionTally } from '../tally/tally.ts';

/** A root cause that gates have falsified again and again in one project. */
export interface Pattern {
  project: string;
  /** A model wrote it. */
  rootCause: string;
  /** In how many sessions it was falsified, and in how many it was corroborated. */
  sessions: number;
  corroborated: number;
}

interface Group {
  text: string;
  words: Set<string>;
  falsified: Set<string>;
  corroborated: Set<string>;
}

const PATTERN_SESSIONS = 3;
const MAX_PATTERNS = 10;
/** Grouping compares pairs, so it takes only this many wordings of a project: the commonest, then the latest. */
const MAX_WORDINGS = 1000;
const SIMILAR = 0.6;

/** Whether a claim's cause is close enough to a pattern's for that to be worth showing. */
export const resembles = (first: string, second: string) => similarity(first, second) >= SIMILAR;

/** The failure patterns in one project's sessions, which come latest first. The commonest leads. */
export function findPatterns(project: string, sessions: SessionTally[]): Pattern[] {
  const wordings = [...byWording(sessions)].sort((a, b) => b.falsified.size - a.falsified.size);
  return merged(wordings.slice(0, MAX_WORDINGS))
    .map(({ text, falsified, corroborated }) => ({
      project,
      rootCause: text,
      sessions: falsified.size,
      corroborated: corroborated.size,
    }))
    .filter((pattern) => pattern.sessions >= PATTERN_SESSIONS && pattern.sessions > pattern.corroborated)
    .sort((a, b) => b.sessions - a.sessions)
    .slice(0, MAX_PATTERNS);
}

function byWording(sessions: SessionTally[]): Iterable<Group> {
  const groups = new Map<string, Group>();
  for (const { id, tally } of sessions) {
    for (const { text, words, falsified } of tally.causes) {
      if (!words) continue;
      const group = groups.get(words) ?? {
        text,
        words: new Set(words.split(' ')),
        falsified: new Set<string>(),
        corroborated: new Set<string>(),
      };
      groups.set(words, group);
      (falsified ? group.falsified : group.corroborated).add(id);
    }
  }
  return groups.values();
}

/** Folds each wording into the first group that says the same. Only groups that share half its words can. */
function merged(wordings: Group[]): Group[] {
  const groups: Group[] = [];
  const groupsWith = new Map<string, number[]>();
  const shared = new Uint16Array(wordings.length);
  for (const wording of wordings) {
    shared.fill(0);
    for (const word of wording.words)
      for (const index of groupsWith.get(word) ?? []) shared[index] = (shared[index] ?? 0) + 1;
    const same = groups.find(
      ({ words }, index) =>
        2 * (shared[index] ?? 0) >= wording.words.size && saysTheSame(wording.words, words),
    );
    if (same) {
      for (const id of wording.falsified) same.falsified.add(id);
      for (const id of wording.corroborated) same.corroborated.add(id);
      continue;
    }
    for (const word of wording.words)
      groupsWith
        .set(word, groupsWith.get(word) ?? [])
        .get(word)
        ?.push(groups.length);
    groups.push(wording);
  }
  return groups;
}
