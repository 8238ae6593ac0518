import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { ROOT } from '../harness/install.ts';
import { atLeast, atMost, type BenchOptions, type Figure } from './figures.ts';
import { GEMINI_CLI, PEER_RULES } from './peer-stall-rules.ts';

const US = 'Steersman';
/** With no more heap than this, `analyze` must get through a file of any size. */
const HEAP_MB = 64;

/** Stalls found in the public runs by `steersman analyze`, beside the peers' rules. */
export default async function stalls({ data }: BenchOptions): Promise<Figure[]> {
  if (!data) return [];
  const file = join(data, 'runs.jsonl.gz');
  const { stdout, durationMs } = await execa(
    process.execPath,
    [`--max-old-space-size=${HEAP_MB}`, join(ROOT, 'dist/cli.js'), 'analyze', '--json', file],
    { lines: true },
  );
  const lines = gunzipSync(readFileSync(file)).toString().trim().split('\n');
  const runs = lines.map((line, index) => flagged(JSON.parse(line), JSON.parse(stdout[index]).findings));

  const groups = [
    ...[...new Set(runs.map(({ set }) => set))].map((set) => [set, runs.filter((run) => run.set === set)]),
    ...['tuning part', 'reporting part'].map((part) => [part, runs.filter((run) => run.part === part)]),
  ];
  return [
    ...[...groups, ['all', runs]].flatMap(([name, group]) => scoreboard(name, group)),
    ...targets('reporting part', groups.at(-1)[1]),
    ...targets('all', runs),
    atLeast(
      `analyze, in ${HEAP_MB} MB of heap`,
      sum(runs, (run) => run.steps) / (durationMs / 1000),
      'steps/s',
      5000,
    ),
  ];
}

/** A run, with the step at which each rule first flags it. The hash of its id puts it in one part for good. */
function flagged({ id, set, resolved, steps }, findings) {
  const flags = { [US]: findings.find(({ kind }) => kind === 'stall')?.step ?? -1 };
  for (const [name, rule] of Object.entries(PEER_RULES)) flags[name] = rule(steps);
  const part = createHash('sha256').update(id).digest()[0] % 2 === 0 ? 'tuning part' : 'reporting part';
  return { set, part, resolved, steps: steps.length, findings: findings.length, flags };
}

/** The share of resolved runs that a rule flags, and of the unresolved runs' steps that come after its first flag. */
function score(runs, rule: string) {
  const resolved = runs.filter((run) => run.resolved);
  const unresolved = runs.filter((run) => !run.resolved);
  const after = ({ steps, flags }) => (flags[rule] < 0 ? 0 : steps - 1 - flags[rule]);
  return {
    falseAlarms: (100 * sum(resolved, ({ flags }) => Number(flags[rule] >= 0))) / resolved.length,
    wasteCaught: (100 * sum(unresolved, after)) / sum(unresolved, (run) => run.steps),
  };
}

const scoreboard = (name: string, runs): Figure[] =>
  [US, ...Object.keys(PEER_RULES)].map((rule) => {
    const { falseAlarms, wasteCaught } = score(runs, rule);
    const value = `${falseAlarms.toFixed(1)}% false alarms, ${wasteCaught.toFixed(1)}% waste caught`;
    return { measure: `${name}: ${rule}`, value };
  });

function targets(name: string, runs): Figure[] {
  const { falseAlarms, wasteCaught } = score(runs, US);
  const resolved = runs.filter((run) => run.resolved);
  const rate = (100 * sum(resolved, (run) => run.findings)) / sum(resolved, (run) => run.steps);
  return [
    atMost(`${name}: false alarms`, falseAlarms, '%', 2),
    atLeast(
      `${name}: waste caught, against ${GEMINI_CLI}`,
      wasteCaught / score(runs, GEMINI_CLI).wasteCaught,
      '×',
      2,
    ),
    atMost(`${name}: findings of any kind in resolved runs`, rate, 'per 100 steps', 1),
  ];
}

const sum = (items, of): number => items.reduce((total, item) => total + of(item), 0);
