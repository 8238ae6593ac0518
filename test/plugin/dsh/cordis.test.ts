import { Context } from 'cordis';
import { describe, expect, it, vi } from 'vitest';
import * as plugin from '../../../plugin/dsh/index.ts';
import { makePlace } from '../../harness/place.ts';

describe('under upstream cordis', () => {
  it('waits for the tools service, then registers its tools', async () => {
    const ctx = new Context();
    const registered = [];
    ctx.plugin(plugin, { stateDir: makePlace().stateDir });
    await new Promise(setImmediate);
    ctx.provide('tools', { register: ({ name }) => registered.push(name) });
    await vi.waitFor(() =>
      expect(registered).toEqual(expect.arrayContaining(['falsification', 'cybernetics_status'])),
    );
  });

  it('refuses invalid settings at load', async () => {
    const ctx = new Context();
    ctx.provide('tools', {});
    await expect(async () => await ctx.plugin(plugin, { mode: 'strict' })).rejects.toThrow(
      /at least one gate in strict mode/,
    );
  });
});
