import { fileURLToPath } from 'node:url';
import type { OutputOptions, Plugin, RolldownOptions } from 'rolldown';

const standIn = (name: string) => fileURLToPath(new URL(`plugin/hooks/start/${name}.ts`, import.meta.url));

export const quickPlatform = { '@neon-rs/load': standIn('platform'), 'detect-libc': standIn('platform') };

/** Leaves zod and the YAML parser to `settings.cjs`. */
const withoutSchemas: Plugin = {
  name: 'without-schemas',
  resolveId(source) {
    if (source === 'zod/mini' || source.endsWith('/settings/settings.ts')) return standIn('no-schemas');
    if (/^\.\/load\.ts$|\/settings\/load\.ts$/.test(source)) return { id: './settings.cjs', external: true };
    return null;
  },
  transform: (code) => code.replace("import * as z from 'zod/mini'", "import { z } from 'zod/mini'"),
};

const output: OutputOptions = {
  dir: 'dist/hook',
  format: 'cjs',
  entryFileNames: '[name].cjs',
  chunkFileNames: '[name].cjs',
  dynamicImportInCjs: false,
  // The loader reads these files as Latin-1, which needs no decoding.
  minify: { compress: true, mangle: true, codegen: { asciiOnly: true } },
  comments: false,
};

/** A hook is a new process on every tool call, so it is built apart: as CommonJS, with its dependencies inside. */
export const hookBundles: RolldownOptions[] = [
  {
    input: 'plugin/cli/bin.ts',
    platform: 'node',
    treeshake: { moduleSideEffects: false },
    output: { file: 'dist/steersman.cjs', format: 'cjs', comments: false },
  },
  {
    input: { hook: 'plugin/hooks/main.ts' },
    platform: 'node',
    plugins: [withoutSchemas],
    external: ['pg'],
    resolve: { alias: quickPlatform },
    treeshake: { manualPureFunctions: ['z'] },
    transform: { inject: { performance: [standIn('clock'), 'performance'] } },
    preserveEntrySignatures: 'allow-extension',
    output,
  },
  { input: { settings: 'actors/settings/load.ts' }, platform: 'node', output },
];
