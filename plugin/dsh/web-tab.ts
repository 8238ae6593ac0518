import type { Steersman } from '../../actors/session/steersman.ts';
import type { Context } from './contract.ts';
import { CHANNEL, type ChannelAnswer } from './web-tab-channel.ts';

interface WebContext extends Pick<Context, 'effect'> {
  inject(names: string[], use: (ctx: WebContext) => void): void;
  connection: {
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: unknown) => Promise<ChannelAnswer>,
        options: { authority: 'loopback' },
      ): void;
    };
  };
}

/** In the web profile, answers the inspector's tab over the host's loopback-only channel. It never throws. */
export function registerWebTab(ctx: Context, steersman: Steersman): void {
  (ctx as unknown as WebContext).inject(['connection', 'webServer'], (web) => {
    try {
      openChannel(web, steersman);
    } catch (error) {
      console.error(`Steersman's tab is not available: ${error}. Use \`steersman inspect\`.`);
    }
  });
}

function openChannel(web: WebContext, steersman: Steersman): void {
  let opened: ReturnType<typeof openInspection> | undefined;
  web.effect(() => async () => (await opened?.catch(() => undefined))?.close());
  web.connection.rpc.handle(
    CHANNEL,
    async (name, input) => {
      try {
        opened ??= openInspection(steersman);
        return { ok: true, value: { value: await (await opened).call(name, input) } };
      } catch (error) {
        return { ok: true, value: { error: (error as Error).message } };
      }
    },
    { authority: 'loopback' },
  );
}

async function openInspection(steersman: Steersman) {
  const { callEndpoint } = await import('../../inspector/server/endpoints.ts');
  const { Inspection } = await import('../../inspector/server/inspection.ts');
  const inspection = new Inspection(steersman, { via: 'dsh tab' });
  return {
    call: (name: string, input: unknown) => callEndpoint(inspection, name, input),
    close: () => inspection.close(),
  };
}
