import { fileURLToPath } from 'node:url';
import type { RolldownOptions } from 'rolldown';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** A hook is a new process on every tool call, so it is one CommonJS file with its dependencies inside. */
export const hookBundles: RolldownOptions[] = [
  {
    input: 'plugin/cli/bin.ts',
    platform: 'node',
    treeshake: { moduleSideEffects: false },
    output: { file: 'dist/steersman.cjs', format: 'cjs' },
  },
  {
    input: 'plugin/hooks/main.ts',
    platform: 'node',
    resolve: { alias: { '@neon-rs/load': here('plugin/hooks/start/sqlite-target.ts') } },
    treeshake: { manualPureFunctions: ['z'] },
    output: {
      file: 'dist/hook.cjs',
      format: 'cjs',
      codeSplitting: false,
      dynamicImportInCjs: false,
      minify: process.env.PROFILE ? false : true,
    },
  },
];
