import type { Reader } from '../run.ts';
import { dshLogReader } from './dsh-log.ts';
import { recordedRunsReader } from './recorded-runs.ts';

/** The kinds of transcript that `analyze` reads. */
export const readers: Reader[] = [recordedRunsReader, dshLogReader];
