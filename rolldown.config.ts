import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };
import { hookBundles } from './rolldown.hook.ts';

const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

export default defineConfig([
  {
    input: {
      plugin: 'plugin/dsh/index.ts',
      machines: 'machines/index.ts',
      actors: 'actors/index.ts',
      inspector: 'inspector/index.ts',
      langchain: 'plugin/langchain/index.ts',
      cli: 'plugin/cli/main.ts',
    },
    platform: 'node',
    external: (id) => dependencies.some((name) => id === name || id.startsWith(`${name}/`)),
    output: { dir: 'dist', cleanDir: true, chunkFileNames: 'chunks/[name]-[hash].js' },
  },
  ...hookBundles,
]);
