import { expect, test } from 'vitest';
import { readInsights } from '../../../actors/learning/insights.ts';
import { decideProposal, reviewProposals } from '../../../actors/learning/proposals.ts';
import { makePlace, STRICT } from '../../harness/place.ts';
import { describeWithPostgres } from '../../harness/with-postgres.ts';
import { simulatedWorld } from './world.ts';

describeWithPostgres('learning in a fleet', (postgres) => {
  test('one machine’s sessions and approvals count on another', async () => {
    const settings = { ...STRICT, databaseUrl: await postgres.database() };
    const [here, there] = [1, 2].map(() => simulatedWorld(makePlace().stateDir, { settings }));
    await here.repeat(5, async (agent) => {
      await agent.run('npm run lint');
      await agent.attempt('a stale \u0000 cache', false);
    });
    expect((await readInsights(there.store)).overall).toMatchObject({
      sessions: 5,
      patterns: [{ sessions: 5 }],
    });

    const [{ id }] = (await reviewProposals(there.store)).proposals;
    await decideProposal(here.store, id, 'approve', 'test');
    const learned = await there.play(({ session }) => session.info.learned, { id: 'there' });
    expect(learned).toMatchObject({ proposals: [id], added: [expect.stringContaining('npm-run-lint')] });
    await Promise.all([here, there].map(({ steersman }) => steersman.close()));
  });
});
