import { describe, expect, it } from 'vitest';
import { RULE_IDS } from '../../../machines/guard/feedforward.ts';
import { opinionOn } from '../../../machines/guard/findings.ts';
import { RULES } from '../../../machines/guard/rules/registry.ts';
import { factsWithoutDisk } from '../../../machines/guard/without-disk.ts';
import { parseSettings } from '../../../machines/settings/settings.ts';

function decide(feedforward, args, tool = 'bash') {
  const facts = factsWithoutDisk({ id: '1', tool, args }, parseSettings({ feedforward }).feedforward);
  return opinionOn(facts)?.decision ?? 'allow';
}

describe('with no disk', () => {
  it.each([
    ['dropdb shop', 'ask'],
    ['sudo rm -rf ~', 'ask'],
    ['git push -f origin main', 'ask'],
    ['steersman resume last', 'deny'],
    ['git reset --hard', 'allow'],
    ['rm /repo/reproduce.py', 'allow'],
  ])('%s gets %s', (command, decision) => {
    expect(decide([], { command })).toBe(decision);
  });
});

describe("a user's rule", () => {
  const noDeploy = [{ id: 'no-deploy', tools: ['Bash'], pattern: '\\bdeploy\\b', action: 'deny' }];

  it('is matched on the whole command, and never on its description', () => {
    expect(
      decide(noDeploy, { command: `echo ${'a'.repeat(5000)}; make deploy; echo ${'b'.repeat(5000)}` }),
    ).toBe('deny');
    expect(decide(noDeploy, { command: 'ls', description: 'Look before we deploy' })).toBe('allow');
  });

  it('is for the tools that it lists', () => {
    expect(decide(noDeploy, { file_path: 'deploy' }, 'write')).toBe('allow');
    const locked = [{ id: 'locked', tools: ['write'], pattern: '^migrations/', action: 'ask' }];
    expect(decide(locked, { file_path: 'migrations/1.sql' }, 'write')).toBe('ask');
    expect(decide(locked, { file_path: 'a', description: 'migrations/' }, 'write')).toBe('allow');
    expect(decide([{ id: 'offline', tools: ['web_fetch'], action: 'deny' }], {}, 'web_fetch')).toBe('deny');
  });

  it('adds to the built-in rules', () => {
    expect(decide(noDeploy, { command: 'dropdb shop' })).toBe('ask');
  });

  it('switches off, hardens or replaces the built-in rule with its id', () => {
    const command = 'dropdb shop';
    expect(decide([{ id: 'database-drop', action: 'off' }], { command })).toBe('allow');
    expect(
      decide([{ id: 'database-drop', action: 'off' }], { command: `${command}; terraform destroy` }),
    ).toBe('ask');
    expect(decide([{ id: 'database-drop', action: 'deny' }], { command })).toBe('deny');
    const replaced = [{ id: 'database-drop', pattern: 'dropdb prod', action: 'deny' }];
    expect([decide(replaced, { command }), decide(replaced, { command: 'dropdb prod' })]).toEqual([
      'allow',
      'deny',
    ]);
  });

  it("may have dsh-cybernetics' shape", () => {
    const rule = (strategy) => [
      { id: 'x', tools: ['bash'], pattern: '\\bmv\\b', action: { strategy, retry: 2 } },
    ];
    expect(decide(rule('dry-run+confirm'), { command: 'mv a b' })).toBe('ask');
    expect(decide(rule('retry+timeout'), { command: 'mv a b' })).toBe('allow');
  });

  it.each([
    [
      { id: 'x', pattern: '(', action: 'deny' },
      /feedforward\.0\.pattern: expected a regular expression in rule x/,
    ],
    [{ id: 'x', pattern: 'a', action: 'denny' }, /feedforward\.0\.action: expected ask, deny, advise, off/],
    [{ id: 'git-claen', action: 'off' }, /feedforward\.0\.id: expected the id of a built-in rule/],
    [{ id: 'x', patern: 'a', action: 'deny' }, /feedforward\.0\.patern: unknown key/],
  ])('%j fails at load', (rule, message) => {
    expect(() => parseSettings({ feedforward: [rule] })).toThrow(message);
  });
});

it('every id that a user can name belongs to a rule', () => {
  const ids = new Set([...RULES.map(({ id }) => id), 'unreadable-command', 'network-unstable']);
  expect(ids).toEqual(new Set(RULE_IDS));
});
