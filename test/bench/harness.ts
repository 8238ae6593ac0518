import { join } from 'node:path';
import { runHarness } from '../harness/harness.ts';
import { bash, read, write } from '../harness/model.ts';
import { atMost, inScratch, measured, median } from './figures.ts';
import { makeProject, modulePath } from './workload.ts';

const STEPS = 24;
const ROUNDS = 5;

const KINDS = {
  read: (index: number) => read(modulePath(index)),
  write: (index: number) => write(`src/new${index}.js`, `export const added = ${index};\n`),
  'shell call that reads': (index: number) => bash(`grep -c value ${modulePath(index)}`),
  'shell call that writes': (index: number) => bash(`cp ${modulePath(index)} src/copy${index}.js`),
};

/** A step in the real harness with the plugin, against the same step without it, in alternating runs. */
export default async function harnessSuite() {
  const figures = [];
  for (const files of [100, 1000]) {
    const [bare, supervised] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      bare.push(...(await timeSteps(false, files)));
      supervised.push(...(await timeSteps({}, files)));
    }
    const typical = (steps, kind) => median(steps.filter((step) => step.kind === kind).map(({ ms }) => ms));
    const total = (steps) => Object.keys(KINDS).reduce((sum, kind) => sum + typical(steps, kind), 0);
    for (const kind of Object.keys(KINDS)) {
      const name = `a ${kind}, ${files} files (bare: ${typical(bare, kind).toFixed(1)} ms)`;
      figures.push(measured(name, typical(supervised, kind) / typical(bare, kind), '×'));
    }
    figures.push(atMost(`one of each, ${files} files`, total(supervised) / total(bare), '×', 1.15));
  }
  return figures;
}

/** A step lasts from the model's answer to the next request. */
function timeSteps(settings: object | false, files: number) {
  return inScratch(async (folder) => {
    const place = {
      home: join(folder, 'home'),
      workspace: join(folder, 'project'),
      stateDir: join(folder, 'state'),
    };
    makeProject(place.workspace, files);
    const plan = Array.from({ length: STEPS }, (_, index) =>
      Object.entries(KINDS).map(([kind, make]) => ({ kind, answer: make(index) })),
    ).flat();
    const times = [];
    const script = [...plan, { answer: 'Done.' }].map(({ answer }) => () => {
      times.push(performance.now());
      return answer;
    });
    const { results } = await runHarness(place, { settings, script });
    const error = results.find((text) => text.startsWith('Error'));
    if (error || results.length < plan.length) throw new Error(`The run did not go as scripted: ${error}`);
    return plan.map(({ kind }, index) => ({ kind, ms: times[index + 1] - times[index] }));
  });
}
