import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { getRequestListener } from '@hono/node-server';
import { falsificationMachine } from '../../machines/falsification/machine.ts';
import { graphOf } from '../chart/graph.ts';
import { layOut } from '../chart/layout.ts';
import { createApi } from './api.ts';
import { renderPage } from './html.ts';
import type { Inspection } from './inspection.ts';
import { Tokens } from './tokens.ts';

export interface ServeOptions {
  /** By default any free one. */
  port?: number;
  /** A link unlocks one page. This gets the next one, each time that happens. */
  onLink?(url: string): void;
}

export interface InspectorServer {
  /** The page's address. Its fragment holds the token, so show it only to the person. */
  url: string;
  close(): Promise<void>;
}

/** Serves the inspector on loopback. Its tokens are made here, and are written nowhere. */
export async function serve(
  inspection: Inspection,
  { port = 0, onLink }: ServeOptions = {},
): Promise<InspectorServer> {
  const link = () => `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${tokens.link}`;
  const tokens: Tokens = new Tokens(() => onLink?.(link()));
  const page = await renderPage();
  // The first layout takes longer than all the rest of opening a session, so it is done before there is a page to wait.
  await layOut(graphOf(falsificationMachine));
  const app = createApi(inspection, tokens).get('/', (context) => context.html(page));
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new Error(`Port ${port} is in use. Name another, or none.`) : error;
  });
  return {
    url: link(),
    async close() {
      inspection.close();
      const closed = promisify(server.close.bind(server))();
      server.closeAllConnections();
      await closed;
    },
  };
}
