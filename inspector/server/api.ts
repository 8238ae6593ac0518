import { createHash, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { callEndpoint, endpointNamed } from './endpoints.ts';
import type { Inspection } from './inspection.ts';

const MAX_BODY_BYTES = 1024 * 1024;

/**
 * The endpoints over HTTP, as `POST /api/NAME`. The Host check stops a site that points its own name at loopback,
 * the Origin check stops any other page, and the token stops local programs, the agent among them, from acting.
 */
export function createApi(inspection: Inspection, token: string) {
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
    .post('/api/:name', async (context) => {
      const name = context.req.param('name');
      const { authorization = '', origin } = context.req.header();
      if (endpointNamed(name).kind === 'action' && !(origin && isSame(authorization, `Bearer ${token}`)))
        return context.json(
          { error: 'This needs the link that `steersman inspect` printed for this run.' },
          403,
        );
      return context.json({ value: await callEndpoint(inspection, name, await context.req.json()) });
    })
    .onError((error, context) => context.json({ error: error.message }, 400));
}

const sha256 = (text: string) => createHash('sha256').update(text).digest();
const isSame = (given: string, expected: string) => timingSafeEqual(sha256(given), sha256(expected));
