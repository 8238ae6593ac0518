import type { CommandRule } from '../rule.ts';
import { cloudRules } from './cloud.ts';
import { containerRules } from './containers.ts';
import { databaseRules } from './databases.ts';
import { diskRules } from './disks.ts';
import { fileRules } from './files.ts';
import { gitHistoryRules } from './git-history.ts';
import { gitWorkTreeRules } from './git-work-tree.ts';
import { steersmanRules } from './steersman.ts';

/** Every built-in rule. A new family is one file and one line here. */
export const RULES: CommandRule[] = [
  ...steersmanRules,
  ...diskRules,
  ...fileRules,
  ...gitWorkTreeRules,
  ...gitHistoryRules,
  ...databaseRules,
  ...containerRules,
  ...cloudRules,
];
