import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { JsonText } from '../../../plugin/init/json-text.ts';
import { parseToml, withTable } from '../../../plugin/init/toml-text.ts';

const PATH = ['hooks', 'Stop', 0];

test.each([
  '{\n  "a": 1 // about a\n}\n',
  '\uFEFF{\r\n\t/* first */ "a": [1, 2],\r\n\t// last\r\n}\r\n',
  '// top\n{\n    "hooks": {\n        // none yet\n    },\n    "big": 12345678901234567890\n}',
])('adding to %j and removing it again gives the same bytes', (text) => {
  const json = new JsonText(text);
  json.set(PATH, { command: 'x' });
  expect(new JsonText(String(json)).get(PATH)).toEqual({ command: 'x' });
  json.remove(PATH);
  expect(String(json)).toBe(text);
});

test('a removal keeps the comments on either side', () => {
  const json = new JsonText('{ "a": 1, // one\n  "b": 2, // two\n  "c": 3 }');
  json.remove(['b']);
  json.remove(['c']);
  expect(String(json)).toMatch(/\/\/ one.*\/\/ two/s);
  expect(parse(String(json))).toEqual({ a: 1 });
});

test('any plain JSON stays plain JSON, with all else as it was', () => {
  const objects = fc.dictionary(fc.constantFrom('a', 'b', 'c'), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2, 4), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const json = new JsonText(text);
      json.set(PATH, 1);
      expect(JSON.parse(String(json))).toEqual({ ...JSON.parse(text), hooks: { Stop: [1] } });
      json.remove(['a']);
      json.remove(PATH);
      expect(JSON.parse(String(json))).toEqual({ ...JSON.parse(text), a: undefined });
    }),
    { seed: 7 },
  );
});

test('a table comes and goes, and what was written after it stays', () => {
  const text = '# mine\r\nmodel = "x"\r\n\r\n[servers.other]\r\ncommand = "y" # why\r\n';
  const added = withTable(text, 'servers', 'ours', { args: ['a "b"'] });
  expect(parseToml(added).servers).toEqual({ other: { command: 'y' }, ours: { args: ['a "b"'] } });
  const later = '\r\n# trust\r\n[hooks.state]\r\nhash = "z"\r\n';
  expect(withTable(added + later, 'servers', 'ours')).toBe(text + later);
});

test('a table that cannot be added safely is refused', () => {
  expect(() => withTable('servers = { a = {} }\n', 'servers', 'ours', { a: 1 })).toThrow('written inline');
  expect(() => withTable('a = 1\nkey = "secret\n', 'servers', 'ours', {})).toThrow(/^line 2: (?!.*secret)/s);
});
