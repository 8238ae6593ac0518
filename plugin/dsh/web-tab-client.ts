import type * as HostReact from 'react';
import { memoryRouter } from '../../inspector/page/data/route.ts';
import { Offline, type Transport, unwrap } from '../../inspector/page/data/transport.ts';
import { mount } from '../../inspector/page/mount.tsx';
import manifest from '../../package.json' with { type: 'json' };
import { CHANNEL, type ChannelAnswer } from './web-tab-channel.ts';

interface ClientContext {
  connection: { rpc: { call(channel: string, endpoint: string, payload: unknown): Promise<ChannelAnswer> } };
  slots: {
    inject(slot: string, register: () => unknown): void;
    register(options: object, component: (props: { sessionId: string }) => unknown): unknown;
  };
}

declare const __ModuleLoader__: {
  load(module: { id: string; factory(load: (name: 'react') => typeof HostReact): object }): void;
};

const SLOT = 'conversation.view';

__ModuleLoader__.load({
  id: manifest.name,
  factory: (load) => ({
    inject: ['slots', 'connection'],
    apply: (ctx: ClientContext) =>
      sparingTheHost(() =>
        ctx.slots.inject(SLOT, () =>
          sparingTheHost(() =>
            ctx.slots.register(
              { name: SLOT, id: 'steersman', order: 50, label: 'Steersman' },
              tabFor(ctx, load('react')),
            ),
          ),
        ),
      ),
  }),
});

/** The host's React only holds an element. The inspector runs inside its shadow root, so neither's styles leak. */
function tabFor({ connection }: ClientContext, react: typeof HostReact) {
  const transport: Transport = {
    async call(endpoint, input) {
      const answer = await connection.rpc
        .call(CHANNEL, endpoint, input)
        .catch(() => Promise.reject(new Offline()));
      return unwrap(answer.ok ? answer.value : { error: answer.error.message });
    },
  };
  // biome-ignore lint/correctness/noComponentHookFactories: the host's React is given only at run time.
  return function SteersmanTab({ sessionId }: { sessionId: string }) {
    const holder = react.useRef<HTMLDivElement>(null);
    react.useEffect(() => {
      const shadow = holder.current?.shadowRoot ?? holder.current?.attachShadow({ mode: 'open' });
      if (!shadow) return;
      const element = document.createElement('div');
      element.style.cssText = 'position: absolute; inset: 0; color-scheme: inherit';
      shadow.replaceChildren(element);
      return mount(element, shadow, {
        transport,
        router: memoryRouter({ session: sessionId }),
        embedded: true,
      });
    }, [sessionId]);
    return react.createElement('div', {
      ref: holder,
      style: { position: 'relative', flex: 1, minHeight: 400 },
    });
  };
}

function sparingTheHost(register: () => unknown): unknown {
  try {
    return register();
  } catch (error) {
    console.error("Steersman's tab is not available.", error);
    return () => {};
  }
}
