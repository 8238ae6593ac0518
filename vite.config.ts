import { defineConfig, type EnvironmentOptions } from 'vite';

// A test runner sets its own, with which Vite would bundle React's development build, several times slower.
process.env.NODE_ENV = 'production';

/** One classic script with everything in it, styles included, so that it can be put inline in a page. */
const script = (entry: string, file: string): EnvironmentOptions => ({
  consumer: 'client',
  build: {
    emptyOutDir: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: entry,
      checks: { moduleLevelDirective: false },
      output: { format: 'iife', entryFileNames: file },
    },
  },
});

export default defineConfig({
  logLevel: 'warn',
  builder: {},
  // Lowering `light-dark()` for older browsers would cut the page off from its own theme switch.
  build: { target: ['chrome123', 'firefox125', 'safari17.5'] },
  environments: {
    client: script('inspector/page/main.ts', 'page.js'),
    tab: script('plugin/dsh/web-tab-client.ts', 'client.js'),
  },
});
