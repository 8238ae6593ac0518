import type { Concern } from './concern.ts';
import { falsification } from './falsification/concern.ts';
import { gear } from './gear/machine.ts';
import { guard } from './guard/machine.ts';
import { learning } from './learning/session/machine.ts';
import { tally } from './learning/tally/machine.ts';
import { progress } from './progress/concern.ts';
import { stop } from './stop/machine.ts';
import { valve } from './valve/machine.ts';
import { workflows } from './workflow/session/concern.ts';
import { workspace } from './workspace/machine.ts';

/** The machines that the supervisor spawns for each session. Of two equally strict verdicts, the earlier speaks. */
export const concerns: Concern[] = [
  guard,
  falsification,
  progress,
  stop,
  gear,
  valve,
  workspace,
  workflows,
  learning,
  tally,
];
