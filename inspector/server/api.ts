import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { callEndpoint, endpointNamed } from './endpoints.ts';
import type { Inspection } from './inspection.ts';
import type { Tokens } from './tokens.ts';

const LOCKED = { error: 'This needs the latest link that `steersman inspect` printed.' };
const MAX_BODY_BYTES = 1024 * 1024;

/**
 * The endpoints over HTTP, as `POST /api/NAME`. The Host check stops a site that points its own name at loopback,
 * the Origin check stops any other page, and the token stops local programs, the agent among them, from acting.
 */
export function createApi(inspection: Inspection, tokens: Tokens) {
  return new Hono<{ Bindings: HttpBindings }>()
    .use(secureHeaders({ xFrameOptions: 'DENY', strictTransportSecurity: false }))
    .use(async (context, next) => {
      const { host = '', origin } = context.req.header();
      if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host))
        return context.json({ error: 'The inspector answers only at 127.0.0.1 and localhost.' }, 403);
      if (origin !== undefined && origin !== `http://${host}`)
        return context.json({ error: 'The inspector answers only its own page.' }, 403);
      context.header('Cache-Control', 'no-store');
      return next();
    })
    .use(
      bodyLimit({
        maxSize: MAX_BODY_BYTES,
        onError: (context) => context.json({ error: 'The request is over 1 MiB.' }, 413),
      }),
    )
    .post('/unlock', (context) => {
      const token = tokens.trade(tokenOf(context));
      return token ? context.json({ token }) : context.json(LOCKED, 403);
    })
    .post('/api/:name', async (context) => {
      const name = context.req.param('name');
      if (endpointNamed(name).kind === 'action' && !tokens.admits(tokenOf(context)))
        return context.json(LOCKED, 403);
      return context.json({ value: await callEndpoint(inspection, name, await context.req.json()) });
    })
    .onError((error, context) => context.json({ error: error.message }, 400));
}

/** A token counts only in a request that names its origin. */
function tokenOf({ req }: Context): string {
  const { authorization = '', origin } = req.header();
  return origin ? authorization.replace(/^Bearer /, '') : '';
}
