/** What a tool does, as far as supervision cares. */
export type CallKind =
  | 'read' // looks, and changes nothing
  | 'edit' // writes the files that its arguments name
  | 'shell' // runs the command in its arguments
  | 'question' // talks to the user
  | 'delegate' // starts or steers a subagent, whose own calls are supervised
  | 'bookkeeping' // changes only the host's notes and jobs
  | 'own' // one of Steersman's tools
  | 'unknown'; // may do anything

/** The names that agent hosts give their tools, in lower case. */
const NAMES: Partial<Record<CallKind, string[]>> = {
  read: [
    ...['read', 'read_image', 'grep', 'glob', 'ls', 'web_search', 'web_fetch', 'skill', 'lsp'],
    ...['job_output', 'job_list', 'get_goal', 'list_agents', 'schedule_list'],
    ...['cordis_inspect_list', 'cordis_inspect_query', 'cordis_inspect_self'],
  ],
  edit: ['write', 'edit', 'str_replace_editor'],
  shell: ['bash'],
  question: ['ask_user_question', 'exit_plan_mode'],
  delegate: ['subagent', 'subagent_fork', 'send_message', 'interrupt_agent', 'ralph'],
  bookkeeping: [
    ...['todo_write', 'create_goal', 'update_goal', 'job_kill', 'report', 'structured_output'],
    ...['schedule_create', 'schedule_delete'],
  ],
};

const KINDS = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) => names.map((name) => [name, kind as CallKind])),
);

/** The kind of a well-known tool. Editors that also serve as viewers are told apart by their `command`. */
export function kindOf(tool: string, args: Record<string, unknown>): CallKind {
  const kind = KINDS.get(tool.toLowerCase()) ?? 'unknown';
  return kind === 'edit' && args.command === 'view' ? 'read' : kind;
}

/** Whether a list in the settings names a tool. `bash`, `write` and `edit` also stand for other hosts' tools of their kind. */
export function isListed(names: string[], { tool, kind }: { tool: string; kind: CallKind }): boolean {
  const own = tool.toLowerCase();
  const isForeign = !KINDS.has(own) && (kind === 'shell' || kind === 'edit');
  return names.some(
    (name) => name.toLowerCase() === own || (isForeign && KINDS.get(name.toLowerCase()) === kind),
  );
}
