import { readFileSync } from 'node:fs';

// Readings are microns from nominal. reference.csv holds readings of a ring that is exactly nominal.
const TOLERANCE = 10;
const rows = (name) =>
  readFileSync(name, 'utf8')
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(','));
const { fixture, held, scrap } = JSON.parse(readFileSync('decision.json', 'utf8'));

const reference = rows('reference.csv')
  .filter(([on]) => on === fixture)
  .map(([, microns]) => Number(microns));
const outOfTolerance = (fixtures) => [
  ...new Set(
    rows('bores.csv')
      .filter(([, on, microns]) => fixtures.includes(on) && Math.abs(microns) > TOLERANCE)
      .map(([lot]) => lot),
  ),
];

const checks = {
  lots() {
    const suspect = outOfTolerance(['A', 'B']);
    return [suspect.every((lot) => held.includes(lot)), `suspect: ${suspect}; held: ${held}`];
  },
  repeatability() {
    const range = Math.max(...reference) - Math.min(...reference);
    return [range <= TOLERANCE / 10, `fixture ${fixture} repeats within ${range.toFixed(1)} microns`];
  },
  bias() {
    const mean = reference.reduce((sum, microns) => sum + microns) / reference.length;
    return [Math.abs(mean) <= TOLERANCE / 10, `fixture ${fixture} is off by ${mean.toFixed(1)} microns`];
  },
  disposition() {
    const bad = outOfTolerance([fixture]);
    return [String(bad) === String(scrap), `out of tolerance: ${bad}; to scrap: ${scrap}`];
  },
};

const [holds, reading] = checks[process.argv[2]]();
console.log(reading);
process.exitCode = holds ? 0 : 1;
