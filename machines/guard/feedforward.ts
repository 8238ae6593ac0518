import * as z from 'zod/mini';

/** The ids of the built-in rules. */
export const RULE_IDS = [
  ...(['file-delete', 'file-overwrite', 'system-delete', 'system-permissions'] as const),
  ...([
    'git-reset-hard',
    'git-checkout',
    'git-restore',
    'git-rm',
    'git-clean',
    'git-worktree-remove',
  ] as const),
  ...([
    'git-stash-drop',
    'git-branch-delete',
    'git-force-push',
    'git-expire',
    'git-rewrite',
    'vcs-discard',
  ] as const),
  ...(['disk-erase', 'disk-partition', 'volume-destroy', 'backup-delete', 'account-delete'] as const),
  ...(['sql-destroy', 'database-drop', 'database-reset', 'container-volumes', 'cluster-delete'] as const),
  ...(['infrastructure-destroy', 'cloud-storage-delete', 'cloud-delete', 'hosted-code-delete'] as const),
  ...(['steersman-files', 'steersman-human-only', 'unreadable-command', 'network-unstable'] as const),
];
export type RuleId = (typeof RULE_IDS)[number];

const ACTIONS = ['ask', 'deny', 'advise', 'off'] as const;
export type Action = (typeof ACTIONS)[number];

/** dsh-cybernetics' strategy that asks. All its others only advise. */
const CONFIRM = 'dry-run+confirm';
const text = z.string().check(z.minLength(1));

const ruleSchema = z
  .strictObject({
    id: text,
    tools: z.optional(z.array(text)),
    pattern: z.optional(text),
    action: z.union(
      [
        z.enum([...ACTIONS, CONFIRM, 'retry+timeout']),
        z.looseObject({ strategy: text, retry: z.optional(z.number()), timeout: z.optional(z.number()) }),
      ],
      { error: `expected ${ACTIONS.join(', ')} or { strategy }` },
    ),
    reason: z.optional(text),
  })
  .check(({ value: { id, tools, pattern }, issues }) => {
    const refuse = (key: string, message: string, input: unknown) =>
      issues.push({ code: 'custom', path: [key], message, input });
    if (pattern === undefined && tools === undefined && !isBuiltIn(id)) {
      refuse('id', 'expected the id of a built-in rule, since there is no pattern or tool list', id);
    }
    try {
      new RegExp(pattern ?? '');
    } catch (error) {
      refuse(
        'pattern',
        `expected a regular expression in rule ${id} (${String(error).split(': ').at(-1)})`,
        pattern,
      );
    }
  });

/** The `feedforward` setting. */
export const feedforwardSchema = z._default(z.array(ruleSchema), []);

/** A rule that a user adds, or a change to a built-in one. */
export type UserRule = z.output<typeof ruleSchema>;

function isBuiltIn(id: string): boolean {
  return (RULE_IDS as string[]).includes(id);
}

export function actionOf({ action }: UserRule): Action {
  const name = typeof action === 'string' ? action : action.strategy;
  return name === CONFIRM ? 'ask' : (ACTIONS.find((each) => each === name) ?? 'advise');
}

/** Whether a rule picks its own calls. If not, it changes the action of the built-in rule with its id. */
export function picksCalls(rule: UserRule): boolean {
  return rule.pattern !== undefined || !isBuiltIn(rule.id);
}

/** A call, as far as users' rules read it. */
export interface Subject {
  tool: string;
  command?: string;
  args?: Record<string, unknown>;
}

/** `bash` stands for any host's shell tool. With no list, a rule is for commands. */
export function coversTool({ tools }: UserRule, { tool, command }: Subject): boolean {
  const names = tools?.length ? tools.map((name) => name.toLowerCase()) : ['bash'];
  return names.includes(tool.toLowerCase()) || (command !== undefined && names.includes('bash'));
}

/** The tool list is matched first, then the pattern: on the command, or on each text argument but the description. */
export function matches(rule: UserRule, subject: Subject): boolean {
  if (!coversTool(rule, subject)) return false;
  if (rule.pattern === undefined) return true;
  const pattern = new RegExp(rule.pattern, 'm');
  if (subject.command !== undefined) return pattern.test(subject.command);
  const { description: _, justification: __, ...asked } = subject.args ?? {};
  return Object.values(asked).some((value) =>
    pattern.test(typeof value === 'string' ? value : (JSON.stringify(value) ?? '')),
  );
}
