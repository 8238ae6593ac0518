import { expect, test } from 'vitest';
import { tools } from '../../../actors/tools/tools.ts';
import { readSkill } from '../../../plugin/skill/skill.ts';

const { name, description, content } = readSkill();

test('has the front matter that skill catalogues need', () => {
  expect(name).toMatch(/^[a-z-]{1,64}$/);
  expect(description).toMatch(/^[^:]{50,1024}$/);
  expect(content).toMatch(/^# /);
});

test('stands alone: its method names no tool, and it links to no other file', () => {
  const method = content.slice(content.indexOf('## 1.'), content.indexOf('## With the tools'));
  expect(method).toMatch(/falsification[\s\S]*ledger/);
  expect(method).not.toMatch(/cybersyn|steersman/i);
  expect(content).not.toMatch(/\]\((?!#)/);
});

test('names exactly the cybersyn tools that exist', () => {
  const existing = tools.map((tool) => tool.name).filter((known) => /^cybersyn_/.test(String(known)));
  expect(new Set(content.match(/cybersyn_[a-z_]+/g))).toEqual(new Set(existing));
});
