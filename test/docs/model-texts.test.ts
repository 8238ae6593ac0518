import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { describeTool } from '../../actors/tools/describe.ts';
import { tools } from '../../actors/tools/tools.ts';
import { parseSettings } from '../../machines/index.ts';
import { readSkill } from '../../plugin/skill/skill.ts';
import { SCENES } from './scenes.ts';

test('docs/model-texts.md has the texts of the code (if not, run `npm run docs:texts`)', async () => {
  const sections = [];
  for (const [title, play] of Object.entries(SCENES)) {
    const texts = Object.entries(await play());
    expect(texts.filter(([, text]) => !text)).toEqual([]);
    sections.push(`## ${title}`, ...texts.map(([occasion, text]) => quoted(occasion, text)));
  }
  const page = [INTRODUCTION, ...standingCosts(), ...sections, ...schemas()].join('\n\n');
  await expect(`${page}\n`).toMatchFileSnapshot('../../docs/model-texts.md');
});

const INTRODUCTION = `# What the model sees

On healthy work the model gets one status line and the tools' schemas. Every other text answers something that it did.

\`npm run docs:texts\` generates this page by playing short sessions to the real code, so commands, files and outputs
are examples. A quoted output adds up to \`outputCapChars\` characters. Other [guard rules](guard.md#rules), the other
answers of tools and the [notices of approved proposals](learning.md#proposals) are not shown.

Tokens are counted with the \`o200k_base\` encoding of gpt-tokenizer, a tool as its compact JSON. Your model's tokenizer
and your host's framing will differ somewhat.`;

const described = tools.map((tool) => {
  const description = describeTool(tool, parseSettings());
  return { ...description, json: JSON.stringify(description), always: !tool.isUsable };
});

function standingCosts() {
  const sum = (list) => list.reduce((total, { json }) => total + countTokens(json), 0);
  const rows = described.map(
    ({ name, json, always }) =>
      `| \`${name}\` | ${countTokens(json)} | ${always ? 'always' : 'once usable'} |`,
  );
  const skill = readSkill();
  return [
    '## In every request',
    ['| tool | tokens | shown in dsh |', '|---|---|---|', ...rows].join('\n'),
    `A new dsh session with no gates carries ${sum(described.filter(({ always }) => always))} tokens of tools. ` +
      `Over MCP all are shown, which is ${sum(described)}.\n` +
      `The [skill](../plugin/skill/SKILL.md) adds ${countTokens(skill.description)} for its description, ` +
      `and ${countTokens(skill.content)} if the model loads it.`,
  ];
}

const schemas = () => ['## Tool schemas', ...described.map(({ name, json }) => quoted(`\`${name}\``, json))];

const quoted = (occasion: string, text: string) =>
  `${occasion} (${countTokens(text)} tokens):\n\n\`\`\`text\n${text}\n\`\`\``;
