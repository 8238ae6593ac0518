import { join } from 'node:path';
import { execaNode } from 'execa';
import { chain, EMPTY_HEAD } from '../../actors/journal/chain.ts';
import { openStore } from '../../actors/journal/open-store.ts';
import { parseEntry } from '../../actors/journal/read.ts';
import { seeded } from '../../machines/learning/session/bandit.ts';
import { DAY_MS } from '../../machines/learning/tally/tally.ts';
import { corroboratedByNoise, NOISE, plantedGate, plantedVariant } from '../actors/learning/simulations.ts';
import { simulatedWorld } from '../actors/learning/world.ts';
import { atLeast, atMost, inScratch, measured, timed } from './figures.ts';

const CLI = join(import.meta.dirname, '../../dist/cli.js');
const PLAYED = 1000;
const PROJECTS = 10;
const SEEDS = [1, 2, 3, 4, 5];
const META_CLAIMS = 1000;

/** Learning: the time for insights over 10,000 sessions, and the seeded simulations. */
export default () => inScratch(async (folder) => [...(await speed(folder)), ...(await simulations(folder))]);

async function speed(folder: string) {
  const stateDir = join(folder, 'many');
  const events = await copyIntoProjects(await playSessions(join(folder, 'played')), stateDir);
  const run = (command: string) => timed(() => execaNode(CLI, [command, '--state-dir', stateDir]));
  return [
    measured('a simulated session', events / PLAYED / PROJECTS, 'events'),
    atMost('insights over 10,000 sessions, first run in a fresh process', await run('insights'), 'ms', 2000),
    measured('proposals over the same, first run', await run('proposals'), 'ms'),
  ];
}

const WORDS =
  `cache price cart total coupon stale await lock index parser locale schema mock import rounding token
  header queue retry cursor offset null order stock invoice currency session cookie route buffer`.split(
    /\s+/,
  );

async function playSessions(stateDir: string) {
  const random = seeded(1);
  const word = () => WORDS[Math.floor(random() * WORDS.length)];
  const gateRegistry = ['test', 'lint', 'build'].map((id) => ({ id, command: `npm run ${id}` }));
  const world = simulatedWorld(stateDir, { settings: { mode: 'strict', gateRegistry } });
  await world.repeat(PLAYED, async (agent) => {
    world.clock.now += DAY_MS / 10;
    for (let step = 0; step < 30; step++)
      await agent.read(`src/${word()}-${step}.js`, `${word()} ${step}\n`.repeat(10));
    for (let check = 0; check < 4; check++) await agent.run(`npx vitest run ${word()}`, random() < 0.7);
    await agent.struggle(Array.from({ length: 6 }, word).join(' '), () => random() < 0.6);
    for (const gate of ['lint', 'build']) await agent.gate(gate, random() < 0.95, 4000);
  });
  return world.steersman;
}

/** Stores each played session once in every project, with all its entries, and gives the number of those. */
async function copyIntoProjects(played, stateDir: string): Promise<number> {
  const store = openStore({ stateDir });
  let stored = 0;
  for (const { id, tally } of await played.store.tallies()) {
    const record = await played.store.session(id);
    const [start, ...rest] = (await played.store.entries(id, 0, record.head.seq)).map(
      (entry) => parseEntry(entry).event,
    );
    for (let project = 0; project < PROJECTS; project++) {
      const copy = { id: `${id}-${project}`, workspace: `/simulated/project-${project}` };
      const entries = chain(copy.id, EMPTY_HEAD, [
        { ...start, session: { ...start.session, ...copy } },
        ...rest,
      ]);
      await store.append({ ...record, ...copy, tally, head: entries.at(-1) }, EMPTY_HEAD, entries);
      stored += entries.length;
    }
  }
  await Promise.all([store.close(), played.close()]);
  return stored;
}

async function simulations(folder: string) {
  const [shares, found] = [[], []];
  for (const seed of SEEDS) {
    shares.push(...(await plantedVariant(join(folder, `bandit-${seed}`), seed)).shares);
    const proposed = await plantedGate(join(folder, `gate-${seed}`), seed);
    found.push(
      proposed.filter((name) => name.startsWith('milestone-only')).join() === 'milestone-only useless',
    );
  }
  const mean = (values) => (100 * values.reduce((all, value) => all + value)) / values.length;
  return [
    atLeast(
      'simulated: the bandit takes the planted variant, sessions 151-200 of a kind',
      mean(shares),
      '%',
      75,
    ),
    atLeast('simulated: mining finds the planted useless gate, and no decoy', mean(found), '%', 100),
    ...Object.keys(NOISE).map((kind, seed) =>
      atMost(
        `simulated: ${kind} claims that noise corroborates`,
        100 * corroboratedByNoise(kind, seed, META_CLAIMS),
        '%',
        5,
      ),
    ),
  ];
}
