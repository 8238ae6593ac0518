import fc from 'fast-check';
import { expect, test } from 'vitest';
import { and, createMachine, not, setup } from 'xstate';
import { graphOf } from '../../inspector/chart/graph.ts';
import { layOut } from '../../inspector/chart/layout.ts';

test('names nested states, composed guards and built-in events as a person would', () => {
  const machine = setup({ guards: { a: () => true, b: () => true } }).createMachine({
    id: 'door',
    initial: 'shut',
    states: {
      shut: { on: { push: { guard: and(['a', not('b')]), target: 'open.wide' } } },
      open: { initial: 'wide', states: { wide: {} }, after: { 500: 'shut' } },
    },
  });
  expect(graphOf(machine).transitions).toMatchObject([
    { source: 'shut', event: 'push', guard: 'a and not b', targets: ['open.wide'] },
    { source: 'open', event: 'after 500', targets: ['shut'] },
  ]);
});

const { tree } = fc.letrec((tie) => ({
  tree: fc.record({
    parallel: fc.boolean(),
    children: fc.oneof(
      { maxDepth: 3 },
      fc.constant([]),
      fc.array(tie('tree'), { minLength: 1, maxLength: 3 }),
    ),
  }),
}));

function machineOf(shape, pairs: [number, number][]) {
  const nodes = [];
  function build({ parallel, children }) {
    const node = { id: `n${nodes.length}`, on: {} };
    nodes.push(node);
    if (children.length === 0) return node;
    const states = Object.fromEntries(children.map((child, index) => [`s${index}`, build(child)]));
    return Object.assign(node, { states }, parallel ? { type: 'parallel' } : { initial: 's0' });
  }
  const root = build(shape);
  for (const [index, [from, to]] of pairs.entries())
    nodes[from % nodes.length].on[`e${index}`] = `#n${to % nodes.length}`;
  return createMachine(root);
}

const touches = ({ x, y }, box) =>
  x > box.x - 1 && x < box.x + box.width + 1 && y > box.y - 1 && y < box.y + box.height + 1;

test('any machine is drawn with each state inside its parent, and each arrow from its source to its target', async () => {
  const pairs = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(
      fc.record({ parallel: fc.boolean(), children: fc.array(tree, { minLength: 1, maxLength: 3 }) }),
      pairs,
      async (shape, links) => {
        const { states, arrows, transitions } = await layOut(graphOf(machineOf(shape, links)));
        const state = (id) => states.find((drawn) => drawn.id === id);
        for (const { id, x, y, width, height } of states.slice(1)) {
          const parent = state(id.split('.').slice(0, -1).join('.'));
          expect(touches({ x, y }, parent) && touches({ x: x + width, y: y + height }, parent)).toBe(true);
        }
        for (const { id, source, targets } of transitions) {
          const { points } = arrows.find(({ lines }) => lines.some(({ transition }) => transition === id));
          expect(touches(points[0], state(source)) && touches(points.at(-1), state(targets[0]))).toBe(true);
        }
      },
    ),
    { seed: 3, numRuns: 60 },
  );
});
