import { expect, it } from 'vitest';
import { describeCheckpoints } from '../../../../actors/workspace/history/describe.ts';
import { supervised } from '../fixture.ts';

it('says how much changed before each checkpoint, and what it skipped', async () => {
  const { history, write } = supervised({ big: 'x'.repeat(20) }, { fileBytes: [10] });
  await history.checkpoint('start', '');
  await history.checkpoint('claim', '');
  write({ big: '', 'node_modules/a': '' });
  await history.checkpoint('discard', '');
  const big = [{ path: 'big', reason: 'too large' }];
  expect(await describeCheckpoints(history)).toMatchObject([
    { id: 'start', changed: 0, skipped: big },
    { id: '1', changed: 0, skipped: big },
    { id: '2', changed: 1, skipped: [{ path: 'node_modules', reason: 'installed or generated' }] },
  ]);
});
