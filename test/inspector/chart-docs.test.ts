import { expect, test } from 'vitest';
import { chartDocs } from './chart-docs.ts';

test('the charts in docs/ are those of the machines (if not, run `npm run docs:charts`)', async () => {
  for (const [path, content] of Object.entries(await chartDocs()))
    await expect(content).toMatchFileSnapshot(`../../docs/${path}`);
});
