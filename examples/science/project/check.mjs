import { readFileSync } from 'node:fs';

const { outcome, smallestEffect } = JSON.parse(readFileSync('protocol.json', 'utf8'));

function load(name) {
  const [header, ...lines] = readFileSync(`${name}.csv`, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(header.map((column, index) => [column, cells[index]])));
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** How much higher the outcome is where a column has a value than where it has not. */
function gap(rows, column = 'group', value = 'treated') {
  const side = (wanted) =>
    mean(rows.filter((row) => (row[column] === value) === wanted).map((row) => Number(row[outcome])));
  return side(true) - side(false);
}

const gapWithin = (rows, column) =>
  mean(
    [...new Set(rows.map((row) => row[column]))].map((value) =>
      gap(rows.filter((row) => row[column] === value)),
    ),
  );

function siteExplains(rows) {
  const [raw, bySite, byMeter] = [gap(rows), gapWithin(rows, 'site'), gapWithin(rows, 'meter')];
  const holds = raw >= smallestEffect && Math.abs(bySite) < smallestEffect && byMeter >= smallestEffect;
  return [
    holds,
    `gap ${raw.toFixed(1)}; within sites ${bySite.toFixed(1)}; within meters ${byMeter.toFixed(1)}`,
  ];
}

const original = load('original');
const repeats = original.length - new Set(original.map(({ id }) => id)).size;
const drift = gap(original, 'meter', 'x');

const checks = {
  protocol: () => [
    outcome in original[0] && smallestEffect > 0,
    `outcome ${outcome}; smallest effect ${smallestEffect}`,
  ],
  unique: () => [repeats === 0, `repeated records: ${repeats}`],
  meters: () => [Math.abs(drift) < smallestEffect, `the meters differ by ${drift.toFixed(1)}`],
  compare: () => siteExplains(original),
  replicate: () => siteExplains(load('replication')),
};

const [holds, reading] = checks[process.argv[2]]();
console.log(reading);
process.exitCode = holds ? 0 : 1;
