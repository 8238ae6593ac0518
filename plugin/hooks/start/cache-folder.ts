import { join } from 'node:path';
import { stateDirOf } from '../../../actors/journal/open-store.ts';

/** What makes a hook start sooner is needed before any setting is read, so it is in the default state folder. */
export const cacheFolder = () => join(stateDirOf(), 'code-cache');
