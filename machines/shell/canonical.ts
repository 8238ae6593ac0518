import type { Command, CommandArgument, Redirection, Statement, SyntaxNode, WordPart } from 'unbash';
import { print } from 'unbash/printer';

/** Prints statements in one fixed spelling, which is still a shell command. */
export function canonicalList(statements: readonly Statement[]): string {
  return statements
    .map(({ command, background }, index) => {
      const separator = index < statements.length - 1 ? ';' : '';
      return canonical(command) + (background ? ' &' : separator);
    })
    .join(' ');
}

function canonical(node: Statement['command'] | Extract<SyntaxNode, { type: 'CompoundList' }>): string {
  switch (node.type) {
    case 'Command':
      return [canonicalCommand(node), ...node.redirects.map(canonicalRedirect)].filter(Boolean).join(' ');
    case 'Redirected':
      return [canonical(node.command), ...node.redirects.map(canonicalRedirect)].filter(Boolean).join(' ');
    case 'AndOr':
      return node.commands
        .map((part, at) => (at ? `${node.operators[at - 1]} ` : '') + canonical(part))
        .join(' ');
    case 'Pipeline':
      return (
        node.prefixes.map((prefix) => (prefix.type === 'Time' ? 'time ' : '! ')).join('') +
        node.commands.map(canonical).join(' | ')
      );
    case 'CompoundList':
      return canonicalList(node.commands) + (node.commands.at(-1)?.background ? '' : ';');
    case 'Subshell':
      return `( ${canonicalList(node.body.commands)} )`;
    case 'BraceGroup':
      return `{ ${canonical(node.body)} }`;
    case 'While':
      return `${node.kind} ${canonical(node.clause)} do ${canonical(node.body)} done`;
    case 'For': {
      const words = node.wordlist ? ` in ${node.wordlist.map(canonicalWord).join(' ')}` : '';
      return `for ${node.name.text}${words}; do ${canonical(node.body)} done`;
    }
    case 'If': {
      const branches = [node, ...node.elif].map((it) => `${canonical(it.clause)} then ${canonical(it.then)}`);
      return `if ${branches.join(' elif ')}${node.else ? ` else ${canonical(node.else)}` : ''} fi`;
    }
    default: {
      const { pos, end } = node;
      const statement: Statement = { type: 'Statement', pos, end, command: node, background: undefined };
      return print({ type: 'Script', pos, end, shebang: undefined, commands: [statement] });
    }
  }
}

/** A simple command's assignments, program and arguments, without its redirections. */
export function canonicalCommand(command: Command): string {
  const words: string[] = [];
  for (const part of command.prefix) if (part.type === 'Assignment') words.push(canonicalWord(part));
  if (command.name) words.push(canonicalWord(command.name));
  for (const arg of command.args) words.push(canonicalWord(arg));
  return words.join(' ');
}

/** A redirection. A heredoc becomes a here-string, and `2>&1` becomes nothing. */
export function canonicalRedirect(redirect: Redirection): string {
  if (redirect.type === 'HereDoc') {
    const { parts, text } = redirect.body;
    return `<<< ${parts ? canonicalParts(parts, true) : quote(text.replace(/\n$/, ''))}`;
  }
  const { descriptor, operator, target } = redirect;
  const from = descriptor
    ? descriptor.type === 'FileDescriptor'
      ? descriptor.value
      : `{${descriptor.name}}`
    : '';
  const to = target ? canonicalWord(target) : '';
  if (operator !== '>&' && operator !== '<&') return `${from}${operator} ${to}`;
  return from === 2 && to === '1' ? '' : `${from}${operator}${to}`;
}

function canonicalWord(word: CommandArgument): string {
  if (word.type === 'Assignment') {
    if (word.value.type !== 'Word' || word.index || word.append) return word.text;
    return `${word.name}=${word.value.text && canonicalWord(word.value)}`;
  }
  if (word.text[0] === '~') return word.text;
  return (word.parts ? canonicalParts(word.parts, false) : word.value && quote(word.value)) || "''";
}

function canonicalParts(all: readonly WordPart[], allQuoted: boolean): string {
  let printed = '';
  let literal = '';
  const add = (parts: readonly WordPart[], quoted: boolean): void => {
    for (const part of parts) {
      if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') add(part.parts, true);
      else if (part.type !== 'Glob' && 'value' in part) literal += part.value;
      else {
        const text = part.type === 'SimpleExpansion' ? `\${${part.text.slice(1)}}` : part.text;
        printed += (literal && quote(literal)) + (quoted ? `"${text}"` : text);
        literal = '';
      }
    }
  };
  add(all, allQuoted);
  return printed + (literal && quote(literal));
}

/** Quotes text, if it needs it, so that a shell reads it as one word. */
export function quote(text: string): string {
  return /^([\w@%+=:,./^-][\w@%+=:,./^~-]*|[[\]]|\{\})$/.test(text)
    ? text
    : `'${text.replaceAll("'", "'\\''")}'`;
}
