import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { openAgent } from '../actors/fixture.ts';
import { steersman } from '../harness/harness.ts';
import { journalOf, makePlace } from '../harness/place.ts';
import { startInspector } from './fixture.ts';

async function send(url: string, headers = {}, body?: object) {
  const [response] = await once(
    request(url, { method: body ? 'POST' : 'GET', headers }).end(JSON.stringify(body)),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const tokenOf = (url: string) => new URLSearchParams(new URL(url).hash.slice(1)).get('token');
const DISARM = { session: 'one', decision: 'disarm' };

test('a decision needs the token, its own Origin and a loopback Host', async () => {
  const { place } = await openAgent();
  const { url, origin } = await startInspector(place);
  const good = { origin, authorization: `Bearer ${tokenOf(url)}` };
  for (const headers of [
    { origin },
    { ...good, authorization: 'Bearer ' },
    { ...good, authorization: `${good.authorization}x` },
    { authorization: good.authorization },
    { ...good, origin: 'http://example.test' },
    { ...good, origin: 'http://127.0.0.1:1' },
    { ...good, host: 'example.test', origin: 'http://example.test' },
  ])
    expect((await send(`${origin}/api/decide`, headers, DISARM)).status).toBe(403);
  expect((await journalOf(place)).of('loop.disarmed')).toEqual([]);

  expect((await send(`${origin}/api/decide`, good, DISARM)).status).toBe(200);
  expect((await journalOf(place)).of('loop.disarmed')).toMatchObject([{ by: 'human', via: 'inspector' }]);
});

test("a link that a page has opened, as a browser's history holds it, is worth nothing", async () => {
  const { url, origin } = await startInspector((await openAgent()).place);
  const withLink = { origin, authorization: `Bearer ${tokenOf(url)}` };
  const { token } = JSON.parse((await send(`${origin}/unlock`, withLink, {})).body);
  const withPage = { origin, authorization: `Bearer ${token}` };

  expect((await send(`${origin}/unlock`, withLink, {})).status).toBe(403);
  expect((await send(`${origin}/api/decide`, withLink, DISARM)).status).toBe(403);
  expect((await send(`${origin}/api/decide`, withPage, DISARM)).status).toBe(200);
});

test('another site can neither read the page nor ask a query', async () => {
  const { origin } = await startInspector((await openAgent()).place);
  expect((await send(origin, { host: 'localhost.example.test' })).status).toBe(403);
  expect((await send(`${origin}/api/sessions`, { origin: 'null' }, {})).status).toBe(403);
  expect((await send(origin)).headers['x-frame-options']).toBe('DENY');
});

test('the token is in no file, no answer and no process listing', async () => {
  const { place } = await openAgent();
  const { url, origin, pid } = await startInspector(place);
  const answers = [
    await send(origin),
    await send(`${origin}/api/pulse`, {}, {}),
    await send(`${origin}/api/decide`, {}, DISARM),
  ];
  const files = readdirSync(place.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  const { stdout: listing } = await execa('ps', ['eww', '-p', String(pid)]);
  expect(listing).toContain('inspect');
  expect(tokenOf(url)).toHaveLength(32);
  expect(JSON.stringify([answers, files, listing])).not.toContain(tokenOf(url));
});

test('a port that is taken or out of range is bad input, and a signal ends the server cleanly', async () => {
  const place = makePlace();
  const { origin, stop } = await startInspector(place);
  const taken = await steersman(place, ['inspect', '--port', new URL(origin).port]);
  expect(taken).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is in use') });
  expect((await steersman(place, ['inspect', '--port', '70000'])).exitCode).toBe(2);
  expect((await stop()).exitCode).toBe(0);
});
