import { excerpt } from '../text/clip.ts';
import { maskSecrets } from '../text/secrets.ts';
import type { Opinion } from '../verdict.ts';
import {
  type Action,
  actionOf,
  coversTool,
  matches,
  picksCalls,
  type Subject,
  type UserRule,
} from './feedforward.ts';
import type { Rule } from './rule.ts';
import * as say from './wording.ts';

/** What a rule has against a call. It is journalled with the call, so a replay needs no disk. */
export interface Finding {
  rule: string;
  action: Exclude<Action, 'off'>;
  /** The fact and its evidence. */
  text: string;
  /** The next legal step. */
  safer: string;
}

/** What came of putting a call to a person. */
export type Approval = 'approved' | 'rejected' | 'unanswered' | 'unavailable';

/** What the guard knows of a call before it is judged. */
export interface GuardFacts {
  findings?: Finding[];
  approval?: Approval;
}

const MAX_FINDINGS = 3;
const URGENCY = { deny: 0, ask: 1, advise: 2 };

/** The action of a built-in rule, after the user's settings. A rule that they replace is off. */
export function builtInAction(
  rule: Pick<Rule, 'id' | 'final'>,
  userRules: UserRule[],
  subject: Subject,
): Action {
  const change = userRules.findLast(({ id }) => id === rule.id);
  if (change && picksCalls(change)) return 'off';
  if (change && (!change.tools || coversTool(change, subject))) return actionOf(change);
  return rule.final ? 'deny' : 'ask';
}

/** A built-in rule's finding. `part` is the command at fault, and `loss` a sentence on what would go. */
export function findingOf(rule: Rule, action: Finding['action'], part?: string, loss?: string): Finding {
  const subject = part === undefined ? 'The command' : `\`${excerpt(maskSecrets(part))}\``;
  return {
    rule: rule.id,
    action,
    text: `${subject} ${rule.reason}.${loss ? ` ${loss}` : ''}`,
    safer: rule.safer,
  };
}

/** The findings of the rules that the user wrote. Their network advice waits for a failure, as the built-in does. */
export function userFindings(userRules: UserRule[], subject: Subject): Finding[] {
  return userRules.flatMap((rule) => {
    const action = actionOf(rule);
    const waits = rule.id === 'network-unstable' && action === 'advise';
    if (action === 'off' || waits || !picksCalls(rule) || !matches(rule, subject)) return [];
    return [{ rule: rule.id, action, ...say.userRule(rule, action) }];
  });
}

/** The few findings that are worth journalling, the strictest first. */
export function strictest(findings: Finding[]): Finding[] {
  const distinct = new Map(findings.map((finding) => [finding.text, finding]));
  return [...distinct.values()].sort((a, b) => URGENCY[a.action] - URGENCY[b.action]).slice(0, MAX_FINDINGS);
}

/** The guard's verdict, from the facts alone. */
export function opinionOn({ findings = [], approval }: GuardFacts): Opinion | undefined {
  const objections = findings.filter(({ action }) => action !== 'advise');
  const [first] = objections;
  if (!first) return undefined;
  const { rule, action, safer } = first;
  const facts = objections.map(({ text }) => text).join(' ');
  if (action === 'deny') return { decision: 'deny', rule, reason: `${facts} ${safer}` };
  if (approval === undefined) return { decision: 'ask', rule, reason: `${facts} ${safer}` };
  if (approval === 'approved')
    return { decision: 'allow', rule, reason: `${facts} ${say.APPROVAL.approved}` };
  return { decision: 'deny', rule, reason: `${facts} ${say.APPROVAL[approval]} ${safer}` };
}
