import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/hosts/*.test.ts'],
    globalSetup: ['test/hosts/global-setup.ts'],
    testTimeout: 240_000,
  },
});
