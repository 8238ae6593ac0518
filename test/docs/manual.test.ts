import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { toJSONSchema } from 'zod/mini';
import { RULE_IDS } from '../../machines/guard/feedforward.ts';
import { parseSettings, settingsSchema } from '../../machines/index.ts';
import manifest from '../../package.json' with { type: 'json' };
import { run } from '../../plugin/cli/program.ts';
import { ROOT } from '../harness/install.ts';
import { blocksIn, PAGES, proseOf, textOf } from './pages.ts';

const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, match]) => match);
const everywhere = (pattern: RegExp) => PAGES.flatMap((page) => found(textOf(page), pattern));

test('settings.md lists every setting with its default, and no other', () => {
  const keysOf = ({ properties }) =>
    Object.entries(properties).flatMap(([key, schema]) =>
      schema.properties ? keysOf(schema).map((inner) => `${key}.${inner}`) : key,
    );
  const [, table] = textOf('docs/settings.md').split(/^## (?:Keys|Modes)$/m);
  expect(found(table, /^\| `(.+?)`/gm).sort()).toEqual(keysOf(toJSONSchema(settingsSchema)).sort());
  for (const [, key, stated] of table.matchAll(/^\| `(\S+)` \| `(\S+)` \|/gm))
    expect(parseSettings()).toHaveProperty(key, parse(stated));
});

test('cli.md lists every command with its options, and no other', async () => {
  const page = textOf('docs/cli.md');
  const commands = await commandsOfProgram();
  expect(found(page, /^\| `([a-z]+(?: [a-z]+)?)/gm).sort()).toEqual([...commands.keys()].sort());
  for (const [name, options] of commands) {
    const row = page.split('\n').find((line) => RegExp(`^\\| \`${name}[ \`]`).test(line));
    for (const option of options) expect(`${row} ${page.replace(/^\|.*/gm, '')}`).toContain(option);
  }
});

test('each command line in an example has a real command and real options', async () => {
  const commands = await commandsOfProgram();
  const lines = blocksIn('sh', 'console').flatMap(({ code }) => found(code, /\bsteersman ([^'|#\n]+)/g));
  expect(lines.length).toBeGreaterThan(10);
  for (const line of lines) {
    const [first, second] = line.trim().split(' ');
    const options = commands.get(`${first} ${second ?? 'list'}`) ?? commands.get(first);
    expect(options, line).toEqual(expect.arrayContaining(found(line, /(--[a-z-]+)/g)));
  }
});

test('guard.md lists every rule', () => {
  expect(found(textOf('docs/guard.md'), /`([a-z-]+)`/g)).toEqual(expect.arrayContaining(RULE_IDS));
});

test('the scripts, source files and tarball that the pages name exist', () => {
  expect(Object.keys(manifest.scripts)).toEqual(
    expect.arrayContaining(everywhere(/npm run ((?:docs:|test:h|b|dev|example|typecheck)[\w:]*)/g)),
  );
  const paths = everywhere(/`((?:machines|actors|plugin|inspector|examples)\/[\w./-]*)`/g);
  expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
  expect(new Set(everywhere(/dsh-steersman-(\S+)\.tgz/g))).toEqual(new Set([manifest.version]));
});

const settingsBlocks = blocksIn('yaml').filter(({ code }) => !code.includes('allowBuilds'));

test.each(settingsBlocks)('the settings of $name are valid', ({ code }) => {
  const value = parse(code);
  expect(parseSettings(Array.isArray(value) ? value[0].config : value)).not.toEqual(parseSettings());
});

test.each(PAGES)('the links of %s resolve', (page) => {
  const broken = found(proseOf(page), /\]\((?!https?:)(.+?)\)/g).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  expect(['README.md', ...found(textOf('README.md'), /\]\((.+?)\)/g)]).toEqual(expect.arrayContaining(PAGES));
});

const anchorsOf = (page: string) =>
  found(proseOf(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** The long options of each command, by its full name. */
async function commandsOfProgram() {
  const parseAsync = vi.spyOn(Command.prototype, 'parseAsync').mockResolvedValueOnce(undefined);
  await run([]);
  const leaves = ({ commands }, prefix = '') =>
    commands.flatMap((command) =>
      command.commands.length > 0
        ? leaves(command, `${command.name()} `)
        : [[prefix + command.name(), command.options.map(({ long }) => long)]],
    );
  return new Map<string, string[]>(leaves(parseAsync.mock.contexts.at(-1)));
}
