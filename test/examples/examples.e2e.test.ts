import { expect, test } from 'vitest';
import { example as manufacturing } from '../../examples/manufacturing/script.ts';
import { play } from '../../examples/play.ts';
import { example as science } from '../../examples/science/script.ts';
import { example as software } from '../../examples/software/script.ts';
import { journalOf, makePlace } from '../harness/place.ts';

test.each([
  ['software', software, 'inventory, design, rehearsal', '19.99 comes back as 19.98', 4],
  ['manufacturing', manufacturing, 'gauge, disposition', 'fixture A is off by 6.0 microns', 2],
  ['science', science, 'data, compare, replicate', 'repeated records: 1', 3],
])(
  'the %s example meets a real failure, a prompt edit and an audit, and ends in PASS',
  async (_, example, voided, failure, auditors) => {
    const place = makePlace({});
    const run = await play(example, place);

    expect(run).toMatchObject({ exitCode: 0, stdout: example.closing, stderr: '' });
    expect(run.results.filter((text) => text.startsWith('Error'))).toEqual([]);
    expect(run.results.join('\n')).toContain(failure);
    expect(run.notices.slice(1)).toEqual([expect.stringContaining(`voids the evidence of ${voided}.`)]);
    expect(run.results.at(-1)).toMatch(/Deviation .* resolved[\s\S]*operational healthy[\s\S]*: PASS\./);

    const journal = await journalOf(place);
    expect(journal.refusals).toBe(0);
    expect(journal.of('audit.observed').filter(({ report }) => report.status === 'completed')).toHaveLength(
      auditors,
    );
  },
);
