import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../harness/install.ts';
import { makePlace } from '../harness/place.ts';
import { isIn, pageOpener } from './fixture.ts';

const open = pageOpener();

const PROGRAM = `
import { inspect } from 'dsh-steersman/inspector';
import { assign, createActor, createMachine, fromPromise } from 'xstate';

const loop = {};
loop.self = loop;
const bulb = createMachine({ id: 'bulb', initial: 'warm', states: { warm: { invoke: { id: 'meter', src: fromPromise(() => new Promise(() => {})) } } } });
const lamp = createActor(createMachine({
  id: 'lamp',
  context: { presses: 0, loop, watts: 9n },
  initial: 'dark',
  states: {
    dark: { on: { press: { target: 'lit', actions: assign({ presses: ({ context }) => context.presses + 1 }) } } },
    lit: { invoke: { id: 'bulb', src: bulb }, on: { press: 'dark' } },
  },
}), { inspect }).start();
process.stdin.on('data', () => lamp.send({ type: 'press', loop }));
`;

test('`inspect` shows any XState actor live, with its descendants, its context and its history', async () => {
  const program = execa(process.execPath, ['--input-type=module', '-e', PROGRAM], {
    cwd: ROOT,
    reject: false,
    env: { STEERSMAN_HOME: makePlace().stateDir },
  });
  onTestFinished(() => void program.kill());
  const [line] = await once(createInterface(program.stderr), 'line');
  const url = line.split(' ').at(-1);
  const { page, requests, errors } = await open(url);
  await isIn(page, 'dark');

  program.stdin.write('\n');
  await isIn(page, 'lit');
  expect(await page.locator('.arrow[data-taken=true]').getAttribute('data-arrow')).toBe('dark → lit');
  expect(await page.locator('.actors li li li strong').innerText()).toBe('meter');
  expect(await page.getByRole('region', { name: 'Context' }).innerText()).toContain('presses 1');
  await page.keyboard.press('Home');
  await isIn(page, 'dark');
  expect([requests.filter((request) => !request.startsWith(new URL(url).origin)), errors]).toEqual([[], []]);
});
