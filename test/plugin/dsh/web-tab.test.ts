import { Context } from 'cordis';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as plugin from '../../../plugin/dsh/index.ts';
import { makePlace } from '../../harness/place.ts';

test('a host that refuses the channel still loads the plugin, and the user is told', async () => {
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => told.mockRestore());
  const ctx = new Context();
  const register = vi.fn();
  const handle = () => {
    throw new Error('plugins may not open channels');
  };
  ctx.provide('tools', { register });
  ctx.provide('webServer', {});
  ctx.provide('connection', { rpc: { handle } });
  await ctx.plugin(plugin, { stateDir: makePlace().stateDir });
  await vi.waitFor(() =>
    expect(told).toHaveBeenCalledWith(expect.stringContaining('plugins may not open channels')),
  );
  expect(register).toHaveBeenCalledWith(expect.objectContaining({ name: 'falsification' }));
});
