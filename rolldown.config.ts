import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };
import { hookBundles, quickPlatform } from './rolldown.hook.ts';

const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

const anyOf = (names: string[]) => (id: string) =>
  names.some((name) => id === name || id.startsWith(`${name}/`));

/** The layout engine is larger than all the rest, so both builds use one copy. */
const ELK = 'elkjs/lib/elk.bundled.js';

const modules = defineConfig({
  input: {
    plugin: 'plugin/dsh/index.ts',
    machines: 'machines/index.ts',
    actors: 'actors/index.ts',
    inspector: 'inspector/index.ts',
    langchain: 'plugin/langchain/index.ts',
    elk: ELK,
  },
  platform: 'node',
  external: anyOf(dependencies),
  output: { dir: 'dist', cleanDir: true, chunkFileNames: 'chunks/[name]-[hash].js' },
});

/** Node takes longer to find the many files of these packages than a command takes to do its work. */
const INLINED = [
  'commander',
  'env-paths',
  'ignore',
  'libsql',
  'safe-stable-stringify',
  'unbash',
  'xstate',
  'yaml',
  'zod',
];

const commandLine = defineConfig({
  input: { cli: 'plugin/cli/main.ts', 'analyze-threads': 'plugin/analyze/threads.ts' },
  platform: 'node',
  external: anyOf([ELK, ...dependencies.filter((name) => !INLINED.includes(name))]),
  resolve: { alias: quickPlatform },
  output: {
    dir: 'dist',
    chunkFileNames: 'cli/[name]-[hash].js',
    paths: { [ELK]: '../elk.js' },
    comments: false,
  },
});

export default [modules, commandLine, ...hookBundles];
