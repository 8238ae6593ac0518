/** Databases that are made to be dropped, going by their names. */
export const SCRATCH_NAME = /(^|[_-])(test(ing|s)?|tmp|temp|scratch)(db)?\d*([_-]|$)/i;

const STRINGS_AND_COMMENTS = /'[^']*'?|"[^"]*"?|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const DROPS =
  /^drop (database|schema|table|keyspace|tablespace|owned|collection|user \S+ cascade)\b(?: if exists)? ?["`]?([\w.-]*)["`]?(,)?/;

/** Whether SQL would destroy stored rows. Strings, comments and what is rolled back don't count. */
export function destroysData(sql: string): boolean {
  const statements = sql
    .replace(STRINGS_AND_COMMENTS, (match) =>
      match[0] === "'" ? "''" : match[0] === '"' ? match.replace(/[\s;]/g, '_') : ' ',
    )
    .toLowerCase()
    .split(/;|\n(?=\\)|(?<=^\\[^\n]{0,200})\n/m)
    .map((statement) => statement.replace(/\s+/g, ' ').trim());
  const created = new Set<string>();
  let inTransaction = false;
  let pending = false;
  for (const statement of statements) {
    created.add(
      /^create (?:temp(?:orary)? )?(?:table|database|schema) ["`]?([\w.-]+)/.exec(statement)?.[1] ?? 'if',
    );
    if (/^(begin|start transaction)\b/.test(statement)) inTransaction = true;
    else if (statement === 'rollback') [inTransaction, pending] = [false, false];
    else if (statement === 'commit' && pending) return true;
    else if (destroys(statement, created)) {
      if (!inTransaction) return true;
      pending = true;
    }
  }
  return pending;
}

function destroys(statement: string, created: Set<string>): boolean {
  const body = statement.replace(/^(explain \(?analyze\b[^)]{0,80}?\)?|do \$\w*\$ begin) /, '');
  const dropped = DROPS.exec(body);
  if (dropped) {
    const [, kind, name = '', more] = dropped;
    const isScratch = kind === 'table' ? /^te?mp_/.test(name) : SCRATCH_NAME.test(name);
    return more !== undefined || !(isScratch || created.has(name));
  }
  if (/^truncate \S/.test(body)) return true;
  if (/^alter table /.test(body))
    return / drop (?!constraint|index|key|foreign|primary|default|not null|check|identity)| (delete where|truncate partition)/.test(
      body,
    );
  // One row, picked by its key, is an edit.
  const oneRow = / where \w*id ?= ?(\d+|'')$/.test(body);
  if (/^delete /.test(body) || (body.startsWith('with ') && body.includes('delete from '))) return !oneRow;
  return /^update \S+ /.test(body) && (!body.includes(' where ') || / where (true|1|1 ?= ?1)$/.test(body));
}
