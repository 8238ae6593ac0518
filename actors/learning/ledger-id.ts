import { hash } from 'node:crypto';
import { LEDGER_PREFIX } from '../journal/store.ts';

/** The id of the chain that holds a project's proposals. */
export const ledgerId = (project: string) => LEDGER_PREFIX + hash('sha256', project).slice(0, 32);

/** The `state` in a ledger's record while nothing in it is approved, so that a new session need not read it. */
export const NOTHING_IN_FORCE = 'nothing in force';
