// A plugin that has the host's loader stop Steersman and start it again, whenever the file `trigger` appears.
import { existsSync, rmSync } from 'node:fs';

export const name = 'test-reloader';

export function apply(ctx, { trigger }) {
  let isBusy = false;
  const watch = setInterval(async () => {
    if (isBusy || !existsSync(trigger)) return;
    isBusy = true;
    const entry = [...ctx.get('loader').entries()].find(({ options }) => options.id === 'steersman');
    await entry.fiber.restart();
    rmSync(trigger);
    isBusy = false;
  }, 20).unref();
  ctx.effect(() => () => clearInterval(watch));
}
