// Runs the bundle of `writer.ts` from cached bytecode, as a hook is run. That counts when it is killed hundreds of times.
import { cachingLoader } from '../../plugin/hooks/start/code-cache.ts';

const loader = cachingLoader(__dirname, `${__dirname}/code-cache`, require);
const { work } = loader.require('./writer.cjs') as typeof import('./writer.ts');
work().then(() => loader.keep('writing'));
